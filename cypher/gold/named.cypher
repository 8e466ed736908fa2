// The nodes with a name. For a question that is out of scope, there are none.
// Parameters: domain, name
MATCH /*<node*/(n:Kg {domain: $domain})/*>*/
WHERE /*<id*/n.id/*>*/ IS NOT NULL AND toLower(/*<name*/n.name/*>*/) = toLower($name)
RETURN /*<id*/n.id/*>*/ AS id
