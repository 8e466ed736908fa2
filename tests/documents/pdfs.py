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
