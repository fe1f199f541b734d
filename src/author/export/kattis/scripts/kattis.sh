rule_kattis() {
    case $1 in
        42) ;;
        43) wrong_answer ;;
        *) judge_error "$1" ;;
    esac
}
