"""The smallest xlsx and ods files that hold given cells."""

from zipfile import ZIP_DEFLATED, ZipFile


def write_zip(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def write_xlsx(path, sheets):
    """`sheets` maps names to {(column letters, row): value}."""

    def row(column, number, value):
        if isinstance(value, str) and value.startswith("#"):
            content = f' t="e"><v>{value}</v>'
        else:
            content = f' t="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return f'<row r="{number}"><c r="{column}{number}"{content}</c></row>'

    numbered = list(enumerate(sheets, 1))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in numbered)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n, name in numbered
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        "</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for n, name in numbered:
        rows = "".join(row(*place, value) for place, value in sheets[name].items())
        parts[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return write_zip(path, parts)


def cells(rows, first_row=1):
    return {
        (column, number): value
        for number, row in enumerate(rows, first_row)
        for column, value in zip("BCDE", row, strict=False)
    }


def write_ods(path, rows):
    """`rows` holds (times repeated, values). Each row is padded to the sheet's edge, as LibreOffice does."""

    def cell(value):
        kind = 'string"' if isinstance(value, str) else f'float" office:value="{value}"'
        return f'<table:table-cell office:value-type="{kind}><text:p>{value}</text:p></table:table-cell>'

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(map(cell, values))}'
        '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
        for times, values in rows
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<office:document-content><table:table table:name="Data">{body}</table:table>'
        "</office:document-content>",
    }
    return write_zip(path, parts)
