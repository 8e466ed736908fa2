// How many property keys the database has ever had, which grows when anyone uses a new one.
// Parameters: none
CALL db.propertyKeys() YIELD propertyKey
WHERE NOT propertyKey STARTS WITH 'kg_'
RETURN count(propertyKey) AS count
