// Stands in for a student's module. It loads the module with no input and with its output
// discarded, which sets the student's own main program aside. Every top-level function is exported.
'use strict';
const fs = require('fs');
const { Readable } = require('stream');
const vm = require('vm');

const path = __filename.replace(/\.js$/, '_source.js');
const own = { exports: {} };
let lookUp;
let failure;

function load() {
  const source = fs.readFileSync(path, 'utf8').replace(/^#!.*/, '');
  const parameters = ['require', 'module', 'exports', '__filename', '__dirname', '__share'];
  const body = vm.compileFunction(`__share((name) => eval(name));${source}`, parameters, { filename: path });
  body(require, own, own.exports, path, __dirname, (shared) => { lookUp = shared; });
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
];
try {
  load();
} catch (error) {
  failure = error;
} finally {
  undo.forEach((restore) => restore());
}

function topLevel(name) {
  try {
    return /^[\w$]+$/.test(name) ? lookUp(name) : undefined;
  } catch {
    // The definition may have come after whatever stopped the loading.
    if (failure && lookUp === undefined) throw failure;
    if (failure && readFileSync(path, 'utf8').includes(name)) throw failure;
    return undefined;
  }
}

module.exports = new Proxy(Object(own.exports), {
  get: (exported, name) => exported[name] ?? (typeof name === 'string' ? topLevel(name) : undefined),
});
