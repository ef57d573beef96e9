# Turns the Markdown page SOURCE into the man page OUTPUT.
cmake_minimum_required(VERSION 3.22)

file(READ ${SOURCE} page)
string(FIND "${page}" "\n" end_of_title)
string(SUBSTRING "${page}" ${end_of_title} -1 page)
string(REGEX REPLACE "\n#(#+ )" "\n\\1" page "${page}") # without the title, each heading moves up

set(others "**nvcc-shim**(1)" "**nvcc-shim-policy**(5)" "**ccache**(1)")
list(REMOVE_ITEM others "**${NAME}**(${SECTION})")
list(JOIN others ", " others)
file(WRITE ${OUTPUT}.md "# NAME\n\n${NAME} - ${SUMMARY}\n\n# DESCRIPTION\n${page}\n# SEE ALSO\n\n${others}\n")

string(TOUPPER ${NAME} title)
string(TIMESTAMP date %Y-%m-%d UTC) # honours SOURCE_DATE_EPOCH
execute_process(
  COMMAND ${LOWDOWN} -s -tman --out-no-smarty --nroff-nolinks --parse-no-super -M title=${title}
          -M section=${SECTION} -M date=${date} -M "source=nvcc-shim ${VERSION}" ${OUTPUT}.md
  OUTPUT_VARIABLE roff
  COMMAND_ERROR_IS_FATAL ANY)

# A terminal has no constant-width font to switch to, and an option must be searchable with a plain hyphen.
string(REGEX REPLACE "\\\\f(C|\\(C[RB])" "\\\\fB" roff "${roff}")
string(REGEX REPLACE "(\n\\.TH [^\n]*\n)" "\\1.char - \\\\-\n.nr HY 0\n.nh\n.ad l\n" roff "${roff}")
string(REPLACE "\n${NAME} - " "\n${NAME} \\- " roff "${roff}")
# In a table, one word cannot be wrapped, and the last column gets the spare width.
string(REGEX REPLACE "T{\n([^ |\n]+)\nT}" "\\\\&\\1" roff "${roff}")
string(REGEX REPLACE "expand allbox;\n([^\n]*)\n([^\n]*)\\.\n" "allbox;\n\\1x\n\\2x.\n" roff "${roff}")
file(WRITE ${OUTPUT} "'\\\" t\n${roff}") # asks man for tbl
