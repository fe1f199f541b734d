// Stands in for a student's module. It loads the module with no input and with its output
// discarded, which sets the student's own main program aside, and then starts the driver. Every
// top-level function is exported.
'use strict';
const fs = require('fs');
const Module = require('module');
const { join } = require('path');
const { Readable } = require('stream');
const { pathToFileURL } = require('url');
const vm = require('vm');

const MOST_STATEMENTS_DROPPED = 100;
const own = { exports: {} };
/** @type {(name: string) => unknown} */
let lookUp = () => undefined;
/** @param {typeof lookUp} shared */
const share = (shared) => { lookUp = shared; };

/**
 * One of the two kinds of module that Node has.
 * @typedef {object} Format
 * @property {(lines: string[]) => Promise<boolean>} compiles
 * @property {(lines: string[]) => Promise<void>} run
 */

/**
 * @param {string} path
 * @returns {Format}
 */
function commonJs(path) {
  const parameters = ['require', 'module', 'exports', '__filename', '__dirname', '__share'];
  /** @param {string[]} lines */
  const compile = async (lines) => vm.compileFunction(`__share((name) => eval(name));${lines.join('\n')}`, parameters, { filename: path });
  return {
    compiles: (lines) => compile(lines).then(() => true, () => false),
    run: async (lines) => (await compile(lines))(require, own, own.exports, path, __dirname, share),
  };
}

/**
 * @param {string} path
 * @returns {Promise<Format>}
 */
async function esModule(path) {
  const hooks = pathToFileURL(join(__dirname, 'juiz-hooks.mjs')).href;
  // Before version 22.15, hooks run only in a thread of their own.
  if (Module.registerHooks) Module.registerHooks(await import(hooks));
  else Module.register(hooks);
  // Students mix the two kinds of module.
  Object.assign(globalThis, { __share: share, require, __dirname, __filename: path, module: own, exports: own.exports });
  return {
    // The first import fails once the text is parsed. A part may export a name that the rest defines.
    compiles: (lines) => import(`data:text/javascript,import 'no:such';${encodeURIComponent(lines.join('\n'))}`)
      .then(() => true, (error) => !(error instanceof SyntaxError) || error.message.startsWith('Export ')),
    async run(lines) {
      const blank = [...lines.keys()].filter((number) => !lines[number]);
      // A module that awaits its input never ends, and Node then has nothing left to do.
      const stalled = new Promise((resolve) => { process.once('beforeExit', resolve); });
      const exported = await Promise.race([import(`${pathToFileURL(path)}?blank=${blank}`), stalled]);
      Object.assign(own.exports, exported);
    },
  };
}

/**
 * Returns the lines with the top-level statement that holds line `at` blanked, if it can be found.
 * @param {Format} format
 * @param {string[]} lines
 * @param {number} at
 */
async function withoutStatement({ compiles }, lines, at) {
  for (let start = at; start >= 0; start -= 1) {
    if (!await compiles(lines.slice(0, start))) continue;
    for (let end = at + 1; end <= lines.length; end += 1) {
      const rest = lines.map((line, index) => (index >= start && index < end ? '' : line));
      if (await compiles(lines.slice(start, end)) && await compiles(rest)) return rest;
    }
  }
  return undefined;
}

/**
 * Returns the lines without the first import that fails by itself. Node does not say which that is.
 * @param {Format} format
 * @param {string[]} lines
 */
async function withoutFailingImport(format, lines) {
  for (const [at, line] of lines.entries()) {
    // Only in an import can no other expression stand for a string.
    const probe = Object.assign([...lines], { [at]: line.replace(/(['"]).*?\1/g, '(0)') });
    const rest = probe[at] !== line && !await format.compiles(probe) && await withoutStatement(format, lines, at);
    const alone = rest && lines.map((kept, index) => (kept === rest[index] ? '' : kept));
    if (alone && await format.run(alone).then(() => false, () => true)) return rest;
  }
  return undefined;
}

/**
 * A statement that fails for want of input is dropped, so that the definitions after it still run.
 * @param {string} path
 */
async function load(path) {
  const original = fs.readFileSync(path, 'utf8').replace(/^#!.*/, '').split('\n');
  // This is how Node itself tells the two kinds apart.
  const format = await commonJs(path).compiles(original) ? commonJs(path) : await esModule(path);
  /** @type {string[] | undefined} */
  let lines = original;
  for (let dropped = 0; lines && dropped < MOST_STATEMENTS_DROPPED; dropped += 1) {
    try {
      await format.run(lines);
      return;
    } catch (error) {
      const outermostFrame = String(Object(error).stack).split(`${path}:`).slice(1).pop();
      lines = outermostFrame
        ? await withoutStatement(format, lines, parseInt(outermostFrame, 10) - 1)
        : await withoutFailingImport(format, lines);
    }
  }
}

/**
 * Replaces a property, and returns a function that puts the old one back.
 * @param {object} object
 * @param {string} name
 * @param {unknown} value
 */
function replace(object, name, value) {
  const old = Object.getOwnPropertyDescriptor(object, name);
  Object.defineProperty(object, name, { value, configurable: true, writable: true });
  return () => (old ? Object.defineProperty(object, name, old) : Reflect.deleteProperty(object, name));
}

/** @param {string} name */
function topLevel(name) {
  try {
    return /^[\w$]+$/.test(name) ? lookUp(name) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} source The file of the student's module.
 * @param {string} driver The file of the program that requires this one.
 */
async function start(source, driver) {
  const { readFileSync } = fs;
  /** @type {(file: fs.PathOrFileDescriptor, encoding: BufferEncoding) => string} */
  const readNoInput = (file, encoding) => readFileSync(file === 0 || file === '/dev/stdin' ? '/dev/null' : file, encoding);
  const undo = [
    replace(fs, 'readFileSync', readNoInput),
    replace(process, 'stdin', Object.assign(new Readable({ read() {} }), { fd: 0 })),
    replace(process, 'exit', () => { throw new Error('process.exit was called while loading'); }),
    replace(process.stdout, 'write', () => true),
    replace(Error, 'stackTraceLimit', Infinity),
  ];
  Module.syncBuiltinESMExports();
  await load(join(__dirname, source));
  undo.forEach((restore) => restore());
  Module.syncBuiltinESMExports();
  module.exports = new Proxy(Object(own.exports), {
    get: (exported, name) => exported[name] ?? (typeof name === 'string' ? topLevel(name) : undefined),
  });
  setImmediate(Module.runMain, join(__dirname, driver));
}

const [source, driver] = JSON.parse(fs.readFileSync(join(__dirname, 'juiz-files.json'), 'utf8'));
start(source, driver);
