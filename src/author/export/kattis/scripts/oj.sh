rule_oj() {
    [ "$1" -eq 0 ] && return
    # From 126 on, the shell says that the program could not start or was killed.
    [ "$1" -ge 126 ] && judge_error "$1"
    # A checker rejects by a failed `assert`, but any other exception is its own fault.
    if threw && ! grep -q AssertionError "$stderr"; then judge_error "$1"; fi
    wrong_answer
}
