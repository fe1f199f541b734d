const { maior } = require('./funcoes');

const [a, b] = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/).map(Number);
console.log(maior(a, b));
