# make test     grades your work in student/
# make submit   packs it for Canvas, and grades that archive

STUDENT ?= student
ASSIGNMENT ?= @KIND@
PYTHON ?= python3
OPTIONS ?=

export STUDENT ASSIGNMENT
export TOEGRADE_COMMAND = $(PYTHON) toegrade

.PHONY: test submit
test:
	@$(TOEGRADE_COMMAND) test "$$STUDENT" --assignment "$$ASSIGNMENT" --out build/report $(OPTIONS)

submit:
	@$(TOEGRADE_COMMAND) submit "$$STUDENT" --assignment "$$ASSIGNMENT" \
		--out "$$(basename "$$ASSIGNMENT" .toml).zip" $(OPTIONS)
