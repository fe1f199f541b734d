rule_boca() {
    case $1 in
        4) ;;
        5) presentation_error ;;
        6) wrong_answer ;;
        *) judge_error "$1" ;;
    esac
}
