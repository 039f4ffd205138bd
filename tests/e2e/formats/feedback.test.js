// BML 1.0's feedback through a socket. Every message is held to the rules by which the standard's
// parser, saiba/OpenBMLParser, throws.
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { test } from 'node:test';
import WebSocket from 'ws';
import { EXTENSIONS, NAMESPACE, TARGET, bml, script, speech, suiteNames, withSuite } from '../bml.js';
import { seeded } from '../models.js';
import { patient, serve } from '../support.js';

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&apos;': "'" };
const unescape = (text) => text.replace(/&(\w+;)?/g, (entity) => ENTITIES[entity] ?? assert.fail(`unreadable entity in ${text}`));

const REQUIRED = {
  bml: 'id globalStart', blockProgress: 'id globalTime', syncPointProgress: 'id time globalTime', warningFeedback: 'id type',
  head: 'id lexeme', gesture: 'id lexeme', faceLexeme: 'id lexeme', faceFacs: 'id au', predictionFeedback: 'xmlns',
  gaze: 'id target', gazeShift: 'id target', headDirectionShift: 'id target', pointing: 'id target', text: '',
};
const TIME = /^(global\w+|time|ref|start|ready|attackPeak|stroke\w*|relax|end)$/;

/** One message as a tree. An element has its attributes, and `name`, `text` and `children`. */
function readFeedback(message) {
  const open = [{ children: [] }];
  const pieces = [...message.matchAll(/<(\w+)((?: \w+="[^"<]*")*)(\/?)>|<\/(\w+)>|([^<>\n]+)/gy)];
  assert.equal(pieces.map(([whole]) => whole).join(''), message);
  for (const [, name, head, isEmpty, closed, text] of pieces) {
    if (closed) assert.equal(open.pop().name, closed);
    if (text) open.at(-1).text = unescape(unescape(text));
    if (!name) continue;
    const attributes = Object.fromEntries([...head.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, value]) => [key, unescape(value)]));
    for (const key of (REQUIRED[name] ?? 'id').match(/\w+/g) ?? []) assert.ok(key in attributes, `<${name}> lacks ${key} in ${message}`);
    for (const key of Object.keys(attributes).filter((one) => TIME.test(one))) assert.match(attributes[key], /^\d+(\.\d+)?$/);
    const element = { name, ...attributes, children: [] };
    open.at(-1).children.push(element);
    if (!isEmpty) open.push(element);
  }
  assert.deepEqual([open.length, open[0].children.length, open[0].children[0].xmlns], [1, 1, NAMESPACE]);
  return open[0].children[0];
}

/** Sends texts, and returns the feedback up to the first element that `isLast`. */
async function feedbackUntil(context, url, texts, isLast) {
  const socket = new WebSocket(url);
  context.after(() => socket.terminate());
  await once(socket, 'open');
  for (const text of texts) socket.send(text);
  const seen = [];
  for await (const [data] of on(socket, 'message')) {
    seen.push(readFeedback(`${data}`));
    if (isLast(seen.at(-1))) return seen;
  }
}

/** The feedback on texts, up to the end of all their blocks. */
async function feedbackOf(context, url, ...texts) {
  const seen = await feedbackUntil(context, url, [...texts, bml('', 'id="last" composition="APPEND"')], ({ id }) => id === 'last:end');
  return seen.filter(({ id, children }) => !(id ?? children[0].id).startsWith('last'));
}

const lastPrediction = (seen) => seen.findLast(({ name }) => name === 'predictionFeedback').children;

test('a sender of XML gets all four kinds of feedback, and others go on getting JSON', patient, async (t) => {
  const daemon = await serve(t, TARGET);
  const watcher = await daemon.connect();
  await watcher.ask({ type: 'subscribe', events: true, fps: 1 });
  const body = `${speech('s', 'Go <sync id="m"/> on')}<gazeShift id="g" target="bluebox" start="s:m" end="s:end"/><locomotion id="l" target="bluebox"/>`;
  const seen = await feedbackOf(t, daemon.url, bml(body, 'id="a&lt;1" characterId="Ann &amp; Bo"'));
  assert.deepEqual(seen.map(({ name, id }) => `${name} ${id ?? ''}`), [
    'warningFeedback a<1:l', 'predictionFeedback ', 'predictionFeedback ', 'blockProgress a<1:start',
    ...['s:start', 's:m', 'g:start', 's:end', 'g:end'].map((point) => `syncPointProgress a<1:${point}`), 'blockProgress a<1:end',
  ]);
  assert.ok(seen.every(({ characterId }) => characterId === 'Ann & Bo'));
  const [, { children: [first, ...unknown] }, second, start, , mark, , end] = seen;
  assert.deepEqual([first.id, first.globalEnd, unknown], ['a<1', undefined, []]);
  assert.ok(Number(first.globalStart) <= Number(start.globalTime));
  assert.ok(Math.abs(mark.globalTime - start.globalTime - mark.time) < 1e-5);
  const marks = [{ name: 'sync', id: 'm', ref: mark.time, children: [] }];
  assert.deepEqual(second.children, [
    { name: 'bml', id: 'a<1', globalStart: start.globalTime, globalEnd: end.globalTime, children: [] },
    { name: 'speech', id: 'a<1:s', start: '0', end: end.time, children: [{ name: 'text', children: marks }] },
    { name: 'gazeShift', id: 'a<1:g', target: 'bluebox', start: mark.time, end: end.time, children: [] },
  ]);
  assert.equal((await watcher.first(({ sync }) => sync === 's:m')).t, Number(mark.globalTime));
  assert.equal((await (await daemon.post(bml(''))).json()).type, 'accepted');
});

test('each behaviour is predicted as the element that it was, with the times that are then reported', patient, async (t) => {
  const daemon = await serve(t, TARGET);
  const [brows, sitting] = ['<lexeme lexeme="RAISE_BROWS"/>', '<stance type="SITTING"/>'];
  const cases = [
    ['faceLexeme', 'lexeme', 'smile'], ['faceLexeme', 'lexeme', 'SADNESS'], ['ext:faceFacs', 'au', '12'], ['head', 'lexeme', 'NOD'],
    ['gesture', 'lexeme', 'beat'], ['pointing', 'target', '1,1,1'], ['gaze', 'target', 'bluebox'], ['gazeShift', 'target', 'LEFT'],
    ['headDirectionShift', 'target', '-1 1 1'], ['wait'], ['face', '', '', brows], ['faceShift', '', '', brows],
    ['posture', '', '', sitting], ['postureShift', '', '', sitting], ['speech', '', '', '<text>Hi</text>'],
  ];
  await Promise.all(cases.map(async ([tag, key, value, content = ''], index) => {
    const body = `<dance id="dropped"/><${tag} id="e" ${key ? `${key}="${value}"` : ''}>${content}</${tag}>`;
    const seen = await feedbackOf(t, `${daemon.url}/characters/c${index}`, bml(body));
    const times = seen.filter(({ name }) => name === 'syncPointProgress').map(({ id, time }) => [id.split(':')[2], time]);
    assert.deepEqual({ ...lastPrediction(seen)[1], children: [] }, {
      name: tag.replace('ext:', ''), id: 'b:e', ...(tag.startsWith('ext:') && { xmlns: EXTENSIONS }), ...(key && { [key]: value }),
      ...Object.fromEntries(times), children: [],
    });
  }));
});

test('the feedback on each script of the compliance suite can be read, and predicts all that plays', { ...patient, ...withSuite }, async (t) => {
  const daemon = await serve(t, TARGET);
  await Promise.all(suiteNames().map(async (name, index) => {
    const isLast = ({ type, children }) => type === 'PARSING_FAILURE' || children[0]?.globalEnd;
    const seen = await feedbackUntil(t, `${daemon.url}/characters/c${index}`, [script(name)], isLast);
    if (name === 'bmlnoid.xml') return assert.equal(seen.length, 1);
    const written = [...script(name).replace(/<!--[^]*?-->/g, '').matchAll(/<(?!sync)(\w+)[^>]*?\bid\s*=\s*"(\w+)"/g)];
    const played = written.map(([, tag, id]) => `${tag} ${id}`).filter((one) => `${name} ${one}` !== 'testgazeoverlap.xml gaze gaze2');
    assert.deepEqual(lastPrediction(seen).map(({ name: tag, id }) => `${tag} ${id.split(':').at(-1)}`).sort(), played.sort(), name);
  }));
});

test('a block that waits for one of unknown length is predicted at once, and again when it is placed', patient, async (t) => {
  const seen = await feedbackOf(t, (await serve(t)).url, bml(speech('s', 'Hi')), bml('<wait id="w" duration="0.1"/>', 'id="c" composition="APPEND"'));
  const timeOf = (point) => seen.find(({ id }) => id === point).globalTime;
  const [{ id, globalStart, globalEnd }, wait] = lastPrediction(seen);
  assert.deepEqual([id, globalStart, globalEnd, wait.id], ['c', timeOf('b:end'), timeOf('c:end'), 'c:w']);
});

test('any text comes back in ids and in warnings, with only the entities that the parser reads', patient, async (t) => {
  const [daemon, random] = [await serve(t), seeded(17)];
  const letters = ['<', '>', '&', '"', "'", '&amp;', '&#60;', ']]>', '\t', '\n', '\r', 'é', '漢', '😀', 'a'];
  for (let trial = 0; trial < 30; trial++) {
    const text = `a${Array.from({ length: 4 }, () => letters[Math.floor(random() * letters.length)]).join('')}z`;
    const escaped = [...text].map((letter) => `&#${letter.codePointAt(0)};`).join('');
    const body = `<wait id="${escaped}" duration="0"/><gesture id="g" lexeme="${escaped}"/>`;
    const seen = await feedbackOf(t, daemon.url, bml(body, `id="${escaped}" characterId="${escaped}"`));
    const wanted = text.replace(/\s/g, ' ');
    assert.deepEqual([seen[0].characterId, seen[0].id, lastPrediction(seen)[1].id], [wanted, `${wanted}:g`, `${wanted}:${wanted}`]);
    assert.ok(seen[0].text.includes(`"${wanted.replaceAll('&', '＆')}"`), seen[0].text);
  }
});

test('each fault has the standard’s warning, and only a broken or required one loses the block', patient, async (t) => {
  const daemon = await serve(t);
  const walk = '<locomotion id="e" target="x"/>';
  const local = {
    BEHAVIOR_TYPE_NOT_SUPPORTED: [walk, '<dance id="e"/>'],
    CUSTOM_BEHAVIOUR_NOT_SUPPORTED: ['<x:dance id="e"><x:step/></x:dance>'],
    CUSTOM_ATTRIBUTE_NOT_SUPPORTED: ['<wait id="e" x:speed="2" xml:lang="en"/>'],
    NO_SUCH_TARGET: ['<gaze id="e" target="bluebox"/>', '<pointing id="e" target="bluebox"/>'],
    IMPOSSIBLE_TO_SCHEDULE: ['<head id="e" lexeme="NOD" start="2" end="1"/>', '<wait id="e" start="none:end"/>'],
    CANNOT_CREATE_BEHAVIOR: ['<posture id="e"><stance type="LYING"/></posture>', '<gesture id="e" lexeme="JUGGLE"/>', '<ext:faceFacs id="e" au="99"/>'],
    PARSING_FAILURE: ['<head id="e"/>', '<faceLexeme id="e" lexeme="OPEN_MOUTH" amount="much"/>', '<speech id="e"/>', '<wait id="e" start="soon"/>'],
  };
  const summary = async (text) => (await feedbackOf(t, daemon.url, text)).filter(({ name }) => /warning|block/.test(name)).map(({ id, type }) => `${id} ${type ?? ''}`.trim());
  for (const [type, bodies] of Object.entries(local)) {
    for (const body of bodies) assert.deepEqual(await summary(bml(body)), [`b:e ${type}`, 'b:start', 'b:end'], body);
  }
  assert.deepEqual(await summary(bml(`<wait id="w"/><required>${walk}</required>`)), ['b:e BEHAVIOR_TYPE_NOT_SUPPORTED', 'b CANNOT_CREATE_BEHAVIOR']);
  assert.deepEqual(await summary(bml('<wait id="w"/><required><gaze id="e" target="x"/></required>')), ['b:e NO_SUCH_TARGET', 'b CANNOT_CREATE_BEHAVIOR']);
  assert.deepEqual(await summary(bml('', '')), ['PARSING_FAILURE']);
  const [broken] = await feedbackOf(t, daemon.url, '<bml id="b">\n<wait></bml>');
  assert.deepEqual([broken.type, broken.text.split(':')[0]], ['PARSING_FAILURE', 'line 2, column 9']);
});
