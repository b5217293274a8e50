// Linked into C++ programs for memory checks. The fork server runs this once, so that Valgrind
// translates the stream code once and not in every run. It leaves std::cin and std::cout alone.
#include <cstdio>
#include <ext/stdio_sync_filebuf.h>
#include <iomanip>
#include <istream>
#include <string>

extern "C" void toegrade_warm_iostream()
{
    static std::ios_base::Init streams;
    char text[] = "12 X word\nline\n";
    FILE *input = fmemopen(text, sizeof text - 1, "r"), *output = fopen("/dev/null", "w");
    if (input && output) {
        __gnu_cxx::stdio_sync_filebuf<char> from(input), to(output);
        std::istream in(&from);
        std::ostream out(&to);
        std::string word;
        int number = 0;
        char mark = 0;
        in.tie(&out);
        in >> number >> mark >> word;
        std::getline(in.ignore(9, '\n'), word);
        out << number << mark << std::setw(6) << word + "!"
            << " " << std::endl;
    }
    if (input)
        fclose(input);
    if (output)
        fclose(output);
}
