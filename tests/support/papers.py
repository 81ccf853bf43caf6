"""Short papers in the usual form, in files that are named by numbers. Their authors do not exist."""

import pymupdf

FOLDING = {
    "title": "Protein Folding with Sparse Networks",
    "authors": "Ann Lee, Bo Kim and Cem de Vries",
    "abstract": "Folding is costly to predict."
    " We find that sparse networks predict protein folding as well as dense ones.",
    "body": "We trained on 9,000 protein chains."
    " Okoye et al. (2015) found that dense networks need 40 days of training.",
    "footer": "Journal of Test Biology 12 (2019) 1-9. doi:10.1000/fold.12",
}
BINDING = {
    "title": "Binding Sites from Graph Networks",
    "authors": "Dana Roos and Eli Marsh",
    "abstract": "We show that graph networks locate the binding sites of a protein from its structure alone.",
    "body": "We trained on 4,000 protein complexes from public archives.",
    "footer": "Proceedings of the Test Conference on Molecules, 2021",
}
SOIL = {
    "title": "Salt in Coastal Soil",
    "authors": "Finn Oduya, Gus Hale and Ida Lee",
    "abstract": "We measure how quickly rain washes salt from coastal soil after a flood.",
    "body": "We took 120 samples of clay.",
    "footer": "",
}


def paper(title, authors, abstract, body, footer):
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((72, 90), title, fontname="hebo", fontsize=18)
        page.insert_text((72, 120), authors, fontsize=12)
        page.insert_text((72, 138), "Department of Examples, Example University", fontsize=10)
        references = "Okoye, P. (2015). Dense networks for protein folding.\nZeller, Q. (2012). Protein folding."
        for at, part in enumerate((("Abstract", abstract), ("1 Introduction", body), ("References", references))):
            page.insert_text((72, 180 + 110 * at), part[0], fontname="hebo", fontsize=12)
            page.insert_textbox((72, 190 + 110 * at, 523, 280 + 110 * at), part[1], fontsize=10)
        page.insert_text((72, 800), footer, fontsize=7)
        return document.tobytes()


def write_papers(library):
    return [library.write(f"{number}.pdf", paper(**each)) for number, each in enumerate((FOLDING, BINDING, SOIL), 1041)]
