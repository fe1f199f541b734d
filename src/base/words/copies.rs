//! Copies, and the sources in a page.

catalogue! {
    page_totals() "Totals" "Totais"
    page_weighted(problem, weight) "{problem} (weight {weight})" "{problem} (peso {weight})"
    page_total(scale) "total (of {scale})" "nota final (de {scale})"
    page_sent() "sent" "entrega"
    page_source() "source" "código"
    page_view() "view" "ver"
    page_identical() "identical" "idêntico"
    page_similar() "similar" "semelhante"
    page_beside() "Compare with" "Comparar com"
    page_differing() "Shaded lines are not in the other program."
        "As linhas destacadas não estão no outro programa."
    page_source_cut() "The rest of this file is not shown." "O restante deste arquivo não é exibido."
}
