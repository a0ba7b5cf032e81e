"""Writes small books in each format."""

import zipfile


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def epub(path, bodies, titles=(), encrypted="font.otf"):
    """The files are listed in the manifest backwards, since only the spine gives their order."""
    numbers = range(len(bodies))
    items = "".join(
        f'<item id="i{n}" href="text/part%20{n}.xhtml" media-type="application/xhtml+xml"/>'
        for n in reversed(numbers)
    )
    spine = "".join(f'<itemref idref="i{n}"/>' for n in numbers)
    points = "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="text/part%20{n}.xhtml"/>'
        "</navPoint>"
        for n, title in enumerate(titles)
    )
    members = {
        "META-INF/container.xml": '<container xmlns="urn:c"><rootfiles>'
        '<rootfile full-path="book/all.opf"/></rootfiles></container>',
        "META-INF/encryption.xml": f'<e><CipherReference URI="book/{encrypted}"/></e>',
        "book/all.opf": f'<package xmlns="urn:p"><manifest>{items}<item id="c" href="toc.ncx"/>'
        f"</manifest><spine>{spine}</spine></package>",
        "book/toc.ncx": f'<ncx xmlns="urn:n"><navMap>{points}</navMap></ncx>',
    }
    for n, body in enumerate(bodies):
        members[f"book/text/part {n}.xhtml"] = (
            f"<html><head><title/></head><body>{body}</body></html>"
        )
    return archive(path, members)


def docx(path, paragraphs):
    """Each is a style and a text, in which `^` points to a footnote."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    mark = '</w:t><w:footnoteReference w:id="1"/><w:t xml:space="preserve">'
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text.replace("^", mark)}</w:t>'
        "</w:r></w:p>"
        for style, text in paragraphs
    )
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style}"><w:name w:val="{style}"/></w:style>'
        for style in dict(paragraphs)
    )
    note = '<w:footnote w:id="1"><w:p><w:r><w:t>See the almanac.</w:t></w:r></w:p></w:footnote>'
    members = {
        "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
        "word/footnotes.xml": f"<w:footnotes {space}>{note}</w:footnotes>",
    }
    return archive(path, members)


def pdf(path, pages):
    """A page is a list of rows: the height, the size, and a text in which `^1` is a raised mark."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for rows in pages:
        raised = ") Tj /F 7 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts ("
        stream = " ".join(
            f"BT /F {size} Tf 72 {y} Td ({text.replace('^1', raised)}) Tj ET"
            for y, size, text in rows
        )
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
    path.write_text(text + table + trailer)
    return path
