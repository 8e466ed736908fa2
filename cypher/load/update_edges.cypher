// Sets the properties of each [element id, properties], or deletes that edge if they are null.
// Parameters: rows
UNWIND $rows AS row
MATCH ()-[r]->() WHERE elementId(r) = row[0]
SET r += coalesce(row[1], {})
WITH r, row WHERE row[1] IS NULL
DELETE r
