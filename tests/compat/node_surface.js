// Prints what the npm package in the given folder offers, as the entries of surface.py. It needs no built addon.
// The declarations also give the JSON that C and `inspect --json` see: every field, and every word of an enum.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const ts = require("typescript");

const surface = {};

/** The declarations that a file exports, by name. A type and a value may share one. */
function exportsOf(file) {
  const source = ts.createSourceFile(file, fs.readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  return source.statements.flatMap((statement) => {
    if (ts.isExportDeclaration(statement) && statement.moduleSpecifier) {
      const all = exportsOf(path.join(path.dirname(file), `${statement.moduleSpecifier.text}.d.ts`));
      const named = statement.exportClause?.elements.map((element) => element.name.text);
      return all.filter((declaration) => !named || named.includes(declaration.name.text));
    }
    if (!statement.modifiers?.some((modifier) => modifier.kind === ts.SyntaxKind.ExportKeyword)) return [];
    return ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : [statement];
  });
}

function visit(node, each) {
  if (each(node) !== false) ts.forEachChild(node, (child) => void visit(child, each));
}

/** The names of the types that stand, at any depth, in the part of a signature that `partsOf` picks. */
function reachable(declarations, partsOf) {
  const names = new Set();
  const follow = (node) => {
    if (ts.isFunctionLike(node)) return false;
    if (!ts.isTypeReferenceNode(node) || names.has(node.typeName.getText())) return true;
    names.add(node.typeName.getText());
    for (const named of declarations) if (named.name.text === node.typeName.getText()) visit(named, follow);
    return true;
  };
  for (const declaration of declarations) {
    visit(declaration, (node) => {
      if (ts.isFunctionLike(node)) for (const part of partsOf(node)) if (part) visit(part, follow);
    });
  }
  return names;
}

/** A type's alternatives. `X`, `XInit` and `X` without its methods count as one, since each has its own entries. */
function typesOf(node) {
  if (!node) return [];
  const plain = (type) => type.getText().replace(/Omit<(.*), keyof typeof \w+>/, "$1").replace(/(?<=\w)Init\b/g, "");
  return (ts.isUnionTypeNode(node) ? node.types : [node]).map(plain);
}

function addFunction(name, owner, node) {
  surface[name] = { owner, written: true, optional: true };
  surface[`${name}()`] = { owner: name, types: typesOf(node.type), read: true };
  node.parameters.forEach((parameter, position) => {
    const optional = Boolean(parameter.questionToken);
    surface[`${name}(${position})`] = { owner: name, types: typesOf(parameter.type), written: true, optional };
  });
}

function addMembers(owner, members, use) {
  for (const member of members) {
    const isStatic = member.modifiers?.some((modifier) => modifier.kind === ts.SyntaxKind.StaticKeyword);
    const name = `${owner}${isStatic ? " static " : "."}${member.name?.text ?? "constructor"}`;
    if (ts.isFunctionLike(member)) {
      addFunction(name, owner, member);
    } else {
      const optional = Boolean(member.questionToken);
      const types = new Set([...typesOf(member.type), ...(optional ? ["undefined"] : [])]);
      surface[name] = { owner, types: [...types], optional, ...use };
    }
  }
}

/** The word by which a member of a union is known: itself, or its tag. */
function wordOf(choice) {
  let word;
  visit(choice, (node) => {
    if (ts.isStringLiteral(node)) word ??= node.text;
  });
  return word ?? choice.getText();
}

function addType(name, type, use) {
  if (ts.isParenthesizedTypeNode(type)) {
    addType(name, type.type, use);
  } else if (ts.isIntersectionTypeNode(type)) {
    for (const part of type.types) addType(name, part, use);
  } else if (ts.isTypeLiteralNode(type)) {
    addMembers(name, type.members, use);
  } else if (ts.isUnionTypeNode(type)) {
    for (const choice of type.types) {
      const variant = `${name}[${wordOf(choice)}]`;
      surface[variant] = { owner: name, optional: true, ...use };
      if (!ts.isLiteralTypeNode(choice)) addType(variant, choice, use);
    }
  } else {
    surface[`${name} is a ${typesOf(type)[0]}`] = { owner: name };
  }
}

function addDeclarations(declarations) {
  const written = reachable(declarations, (signature) => signature.parameters.map((parameter) => parameter.type));
  const read = reachable(declarations, (signature) => [signature.type]);
  for (const declaration of declarations) {
    const name = declaration.name.text;
    const use = { written: written.has(name), read: read.has(name) || !written.has(name) };
    if (ts.isFunctionDeclaration(declaration)) {
      addFunction(name, "", declaration);
    } else if (ts.isVariableDeclaration(declaration)) {
      surface[`typeof ${name}`] = {};
      addType(`typeof ${name}`, declaration.type, { read: true });
    } else {
      surface[name] = use;
      if (declaration.members) addMembers(name, declaration.members, use);
      else addType(name, declaration.type, use);
    }
  }
}

/** What `require` gives, which the declarations could misstate. */
function addValues(index) {
  const load = Module._load;
  Module._load = (request, ...rest) => (request.endsWith(".node") ? {} : load(request, ...rest));
  const builtIn = ["length", "name", "prototype", "constructor", "arguments", "caller"];
  for (const [name, value] of Object.entries(require(index))) {
    const owner = `the value ${name}`;
    surface[owner] = {};
    for (const member of [value, value.prototype ?? {}].flatMap(Object.getOwnPropertyNames)) {
      if (!builtIn.includes(member)) surface[`${owner}.${member}`] = { owner };
    }
  }
}

const folder = path.resolve(process.argv[2]);
addDeclarations(exportsOf(path.join(folder, "index.d.ts")));
addValues(path.join(folder, "index.js"));
console.log(JSON.stringify(surface));
