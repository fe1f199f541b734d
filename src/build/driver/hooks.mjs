// Lets the loader have Node import a student's ES module with some of its lines left blank.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/**
 * A student's own file is found as `require` finds it, which needs no extension.
 * @type {import('node:module').ResolveHookSync}
 */
export function resolve(specifier, context, nextResolve) {
  const { parentURL, conditions } = context;
  if (!specifier.startsWith('.') || !parentURL || ![...conditions].includes('import')) return nextResolve(specifier, context);
  return { url: pathToFileURL(createRequire(parentURL).resolve(specifier)).href, shortCircuit: true };
}

/**
 * The module first hands the loader a way to look up its names. Every line keeps its number.
 * @type {import('node:module').LoadHookSync}
 */
export function load(url, context, nextLoad) {
  if (url.endsWith('.json') && ![...context.conditions ?? []].includes('require')) {
    return { format: 'module', source: `export default ${readFileSync(new URL(url))}`, shortCircuit: true };
  }
  const [file, blank] = url.split('?blank=');
  if (blank === undefined || !url.startsWith('file:')) return nextLoad(url, context);
  const numbers = blank.split(',');
  const lines = readFileSync(new URL(file), 'utf8').replace(/^#!.*/, '').split('\n');
  const kept = lines.map((line, number) => (numbers.includes(String(number)) ? '' : line));
  const name = decodeURIComponent(new URL(file).pathname);
  const source = `__share((name) => eval(name));${kept.join('\n')}\n//# sourceURL=${name}`;
  return { format: 'module', source, shortCircuit: true };
}
