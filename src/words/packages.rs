//! Problems, packages and cases that cannot be read.

catalogue! {
    leads_outside(name) "refused whole, because {name} leads outside it: put the file itself in its place"
        "recusado por inteiro, porque {name} aponta para fora dele: ponha o próprio arquivo no lugar"
    zip_damaged(why) "not a zip that juiz can read, or a damaged one ({why}): download or pack it again"
        "não é um zip que o juiz consiga ler, ou está danificado ({why}): baixe ou compacte de novo"
    zip_encrypted() "the zip has a password: unpack it yourself and give the folder"
        "o zip tem senha: descompacte-o e informe a pasta"
    zip_too_many(limit) "the zip holds more than {limit} files and folders: unpack it yourself and give the folder"
        "o zip tem mais de {limit} arquivos e pastas: descompacte-o e informe a pasta"
    zip_too_large(limit) "the zip unpacks to more than {limit}: unpack it yourself and give the folder"
        "descompactado, o zip passa de {limit}: descompacte-o e informe a pasta"
    zip_too_deep(limit) "the zip has folders more than {limit} deep" "o zip tem mais de {limit} níveis de pastas"
    zip_understates(name) "the zip is damaged: {name} is larger than it declares"
        "o zip está danificado: {name} é maior do que declara"
    zip_repeats_a_name() "the zip holds a name twice, and one file would be lost: pack it again"
        "o zip tem um nome repetido, e um dos arquivos se perderia: compacte de novo"
    zip_holds_twice(name) "the zip holds {name} twice, and one would be lost: pack it again"
        "o zip tem {name} duas vezes, e um deles se perderia: compacte de novo"
}
