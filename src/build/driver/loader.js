// Stands in for a student's module. It loads the module with no input and with its output
// discarded, which sets the student's own main program aside. Every top-level function is exported.
'use strict';
const fs = require('fs');
const { Readable } = require('stream');
const vm = require('vm');

const path = __filename.replace(/\.js$/, '_source.js');
const own = { exports: {} };
const parameters = ['require', 'module', 'exports', '__filename', '__dirname', '__share'];
const MOST_STATEMENTS_DROPPED = 100;
let lookUp;

function compile(lines) {
  return vm.compileFunction(`__share((name) => eval(name));${lines.join('\n')}`, parameters, { filename: path });
}

function compiles(lines) {
  try {
    return Boolean(compile(lines));
  } catch {
    return false;
  }
}

// Returns the lines with the top-level statement that holds line `at` blanked, if it can be found.
function withoutStatement(lines, at) {
  for (let start = at; start >= 0; start -= 1) {
    if (!compiles(lines.slice(0, start))) continue;
    for (let end = at + 1; end <= lines.length; end += 1) {
      const rest = lines.map((line, index) => (index >= start && index < end ? '' : line));
      if (compiles(lines.slice(start, end)) && compiles(rest)) return rest;
    }
  }
  return undefined;
}

// A statement that fails for want of input is dropped, so that the definitions after it still run.
function load() {
  let lines = fs.readFileSync(path, 'utf8').replace(/^#!.*/, '').split('\n');
  for (let dropped = 0; lines && dropped < MOST_STATEMENTS_DROPPED; dropped += 1) {
    const body = compile(lines);
    try {
      body(require, own, own.exports, path, __dirname, (shared) => { lookUp = shared; });
      return;
    } catch (error) {
      const outermostFrame = String(error && error.stack).split(`${path}:`).slice(1).pop();
      lines = outermostFrame && withoutStatement(lines, parseInt(outermostFrame, 10) - 1);
    }
  }
}

// Replaces a property, and returns a function that puts the old one back.
function replace(object, name, value) {
  const old = Object.getOwnPropertyDescriptor(object, name);
  Object.defineProperty(object, name, { value, configurable: true, writable: true });
  return () => (old ? Object.defineProperty(object, name, old) : delete object[name]);
}

const { readFileSync } = fs;
const isStdin = (file) => file === 0 || file === '/dev/stdin';
const silentStdin = Object.assign(new Readable({ read() {} }), { fd: 0 });
const undo = [
  replace(fs, 'readFileSync', (file, ...rest) => readFileSync(isStdin(file) ? '/dev/null' : file, ...rest)),
  replace(process, 'stdin', silentStdin),
  replace(process, 'exit', () => { throw new Error('process.exit was called while loading'); }),
  replace(process.stdout, 'write', () => true),
  replace(Error, 'stackTraceLimit', Infinity),
];
try {
  load();
} finally {
  undo.forEach((restore) => restore());
}

function topLevel(name) {
  try {
    return /^[\w$]+$/.test(name) ? lookUp(name) : undefined;
  } catch {
    return undefined;
  }
}

module.exports = new Proxy(Object(own.exports), {
  get: (exported, name) => exported[name] ?? (typeof name === 'string' ? topLevel(name) : undefined),
});
