// The sum or average of a group. Each item ends with a value, after the nodes and edges that it is
// from. The total of no values is missing, not 0. Adding floats leaves an error in the last digits,
// which would hide ties, so a result that close to a round number becomes that number.
// Parameters: items
UNWIND /*<items*/$items/*>*/ AS item
WITH sum(item[-1]) AS total, count(item[-1]) AS size
WITH CASE WHEN size > 0 THEN /*<result*/toFloat(total) / size/*>*/ END AS x
RETURN CASE WHEN 0 < abs(x - round(x, 6)) < abs(x) * 1e-13 THEN round(x, 6) ELSE x END AS /*<name*/average/*>*/
