// Notes on each retired node which node of the new copy takes its place.
// Parameters: rows
UNWIND $rows AS row
MATCH (old) WHERE elementId(old) = row[0]
SET old.kg_successor = row[1]
