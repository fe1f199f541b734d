//! The words of reports.

catalogue! {
    accepted() "accepted" "aceito"
    wrong_answer() "wrong answer" "resposta errada"
    presentation_error() "presentation error" "erro de apresentação"
    time_limit_exceeded() "time limit exceeded" "tempo limite excedido"
    memory_limit_exceeded() "memory limit exceeded" "limite de memória excedido"
    output_limit_exceeded() "output limit exceeded" "limite de saída excedido"
    run_time_error() "run-time error" "erro de execução"
    compile_error() "compile error" "erro de compilação"
    judge_error() "judge error" "erro do juiz"
    not_judged() "not judged" "não julgado"
    ignoring_case() "ignoring letter case" "sem distinguir maiúsculas"
    with_tolerance(value) "with tolerance {value}" "com tolerância {value}"
}
