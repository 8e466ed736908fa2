// JSON that keeps every digit. Neo4j's integers have 64 bits, and JavaScript's numbers only 53.

export function fromJson(text) {
  return JSON.parse(text, (_, value, context) => {
    const isRounded = Number.isInteger(value) && !Number.isSafeInteger(value);
    return isRounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
  });
}

export function toJson(whole, indent) {
  return JSON.stringify(whole, (_, value) => (typeof value === "bigint" ? JSON.rawJSON(value) : value), indent);
}

export const isNumber = (value) => typeof value === "number" || typeof value === "bigint";
