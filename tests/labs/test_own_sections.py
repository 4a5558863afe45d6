"""The rules that the own-data sections share."""

import re
from pathlib import Path

import pytest

from labutils.course.catalogue import all_labs
from support.lessons import own_data, own_data_code, run

LABS = [lab.name for lab in all_labs()]
each_lab = pytest.mark.parametrize("lab", LABS)


@each_lab
def test_it_names_its_file_and_a_failed_load_leaves_no_results(lab):
    found = own_data(lab, draw=False)
    files = getattr(found, "MY_FILES", None) or [found.MY_FILE]
    assert found.printed.startswith(f"File: {Path(files[0]).name}\n")

    names = vars(found) | {"MY_FILE": "absent.csv", "MY_FILES": ["absent.csv"]}
    with pytest.raises((ValueError, OSError), match="absent.csv"):
        run(own_data_code(lab)[2], names)
    assert not [name for name in names if name.startswith("my_")]


@each_lab
def test_every_setting_that_a_message_may_name_is_there_and_is_passed_on(lab):
    _, settings, cells = own_data_code(lab)
    code = "\n".join(cells)
    passed_to = {
        "read_table": ["MY_OPTIONS"],
        "usable": ["MY_LEAVE_OUT", "MY_TREAT_AS"],
        "in_sequence": ["MY_IN_ORDER"],
    }
    for function, names in passed_to.items():
        if f"labutils.{function}(" in code:
            for name in names:
                assert re.search(rf"(?m)^{name} = ", settings) and name in code
    assert code.count("labutils.read_table(") == len(re.findall(r"read_table\(\w+, \*\*MY_OPTIONS\)", code))
