// Picks the part of a result that a method reads, since sending all of it back would cost more than the call.
// What is no list of rows passes as it is, so that the core can say what is wrong with it.
"use strict";

/** Every row, with these keys alone. */
function rowFields(rows, keys) {
  if (!Array.isArray(rows)) return rows;
  return rows.map((row) => {
    const slim = {};
    for (const key of keys) slim[key] = row?.[key];
    return slim;
  });
}

/** The rows in which one of these keys holds one of the names. */
function rowsNamed(rows, keys, names) {
  if (!Array.isArray(rows)) return rows;
  const wanted = new Set(names);
  return rows.filter((row) => keys.some((key) => wanted.has(row?.[key])));
}

/** What this key holds in each row. */
function column(rows, key) {
  return Array.isArray(rows) ? rows.map((row) => row?.[key]) : [];
}

module.exports = { column, rowFields, rowsNamed };
