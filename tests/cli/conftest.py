"""What the programs say of themselves."""
import pytest

from man import help_text
from support import paths


@pytest.fixture(scope="session")
def help_texts():
    return help_text.all_texts(paths.pmukit().parent)


@pytest.fixture(scope="session")
def helps(help_texts):
    return {name: help_text.parse(text) for name, text in help_texts.items()}


@pytest.fixture(scope="session")
def flags(helps):
    """For each help, a (spellings, name of the value) for each option."""
    def split(term):
        words = term.replace(",", "").split()
        return ([word for word in words if word[0] == "-"],
                "" if words[-1][0] == "-" else words[-1])

    return {name: [split(term) for term in help.options()] for name, help in helps.items()}
