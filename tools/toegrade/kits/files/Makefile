# make test     grades your work in student/
# make submit   packs it for Canvas, and grades that archive

STUDENT ?= student
ASSIGNMENT ?= @KIND@
PYTHON ?= python3
OPTIONS ?=

export STUDENT ASSIGNMENT CASES
GRADING = --assignment "$$ASSIGNMENT" $${CASES:+--cases "$$CASES"} $(OPTIONS)
export TOEGRADE_COMMAND = $(PYTHON) toegrade

.PHONY: test submit
test:
	@$(TOEGRADE_COMMAND) test "$$STUDENT" $(GRADING) --out build/report

submit:
	@$(TOEGRADE_COMMAND) submit "$$STUDENT" $(GRADING) --out "$$(basename "$$ASSIGNMENT" .toml).zip"
