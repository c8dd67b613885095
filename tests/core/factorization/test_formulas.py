from sepset_core.factorization.formulas import latex_name


def test_a_name_stays_text_in_latex():
    assert latex_name(r"}\input{x}$%") == r"\text{\}\textbackslash{}input\{x\}\$\%}"
