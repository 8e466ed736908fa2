"""The smallest PDF that a reader takes: a line of text on each page."""

import zlib


def pdf(*pages, encrypted=False, repeats=1):
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    font = "/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>"
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>",
    ]
    for index, text in enumerate(pages):
        stream = f"BT /F 12 Tf 20 100 Td ({text}) Tj ET"
        page = f"/Parent 2 0 R /MediaBox [0 0 400 200] /Contents {4 + 2 * index} 0 R"
        objects.append(f"<</Type /Page {page} {font}>>")
        packing = "/Filter [/ASCIIHexDecode /FlateDecode]" * (repeats > 1)
        stream = zlib.compress(f"{stream}\n".encode() * repeats).hex() if packing else stream
        objects.append(f"<</Length {len(stream)} {packing}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key}>> /ID [<00> <00>]"
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R {lock * encrypted}>>\n%%EOF".encode()


def laid_out(texts, bookmarks=(), *, turned=False):
    """One page with each (x, y, text) drawn from left to right, in this order.

    Every glyph is 6 points wide. A text may be a list of glyphs, and a glyph several letters.
    A bookmark is (title, y).
    """
    glyphs = sorted({glyph for _, _, text in texts for glyph in text} - {" "})
    codes = {" ": "20"} | {glyph: f"{65 + index:02x}" for index, glyph in enumerate(glyphs)}
    meanings = " ".join(f"<{c}> <{glyph.encode('utf-16-be').hex()}>" for glyph, c in codes.items())
    drawn = "0 1 -1 0 800 0 cm " * turned + " ".join(
        f"BT /F 12 Tf {x} {y} Td <{''.join(map(codes.get, text))}> Tj ET" for x, y, text in texts
    )
    font = "/Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 5 0 R /FirstChar 32"
    widths = f"/Encoding /WinAnsiEncoding /LastChar 255 /Widths [{'500 ' * 224}]"
    page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Contents 4 0 R"
    objects = [
        "<</Type /Catalog /Pages 2 0 R /Outlines 6 0 R>>",
        "<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<<{page} /Resources <</Font <</F <<{font} {widths}>>>>>>>>",
        *(
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"
            for stream in (drawn, f"{len(codes)} beginbfchar {meanings} endbfchar")
        ),
        "<</First 7 0 R>>",
        *(
            f"<</Title ({title}) /Dest [3 0 R /XYZ 0 {y} 0] /Next {8 + index} 0 R>>"
            for index, (title, y) in enumerate(bookmarks)
        ),
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
