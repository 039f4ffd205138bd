// BML 1.0 in XML: its timing and rules through `render`.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { TARGET, bml, script, speech, suiteNames, withSuite } from '../bml.js';
import { seeded } from '../models.js';
import { inProject, render, run } from '../support.js';

function play(text, fps = 1) {
  const result = render(text, '--no-idle', '--fps', `${fps}`, ...TARGET);
  const progress = result.ofType('progress');
  return {
    ...result,
    progress,
    at: (time) => result.ofType('frame').find(({ seq }) => seq === Math.round(time * fps)),
    timeOf: (name, block) => progress.find(({ sync, id }) => sync === name && (!block || id === block))?.t,
    complaints: result.lines.flatMap(({ warnings, errors }) => warnings ?? errors ?? []),
  };
}

/** Each row is a point, and a time or another point, and perhaps an offset from that. */
function assertTimes({ timeOf }, rows, label) {
  for (const [point, other, offset = 0] of rows) {
    const wanted = (typeof other === 'number' ? other : timeOf(other)) + offset;
    assert.ok(Math.abs(timeOf(point) - wanted) < 1e-4, `${label}: ${point} is at ${timeOf(point)}, not ${wanted}`);
  }
}

const STROKE = 'start ready strokeStart stroke strokeEnd relax end';
const POINTS = { faceLexeme: 'start attackPeak relax end', gaze: 'start ready relax end', head: STROKE, gesture: STROKE, pointing: STROKE };
const NOD_ON_MARK = [['speech1:start', 6], ['nod1:start', 'speech1:syncstart1'], ['nod1:end', 9]];
const REQUIRED_TIMES = {
  testgaze: [['gaze1:start', 1], ['gaze1:end', 10]],
  testgazewaist: [['gaze1:start', 1]],
  testlongspeechandnod: [['speech1:start', 1], ['nod1:start', 0], ['nod1:end', 10]],
  testnodlong: [['nod1:start', 0], ['nod1:end', 5]],
  testpoint: [['point1:start', 1], ['point1:end', 10]],
  testpose: [['pose1:start', 5], ['pose1:end', 8]],
  testshortbeh: [['nod1:end', 0.00001]],
  testspeech: [['speech1:start', 0]],
  testspeech2: [['speech1:start', 6]],
  testspeech_nodtimedtosync: NOD_ON_MARK,
  testspeech_nodtimedtosyncinverseorder: NOD_ON_MARK,
  testspeechandnod_synctimed: [['speech1:s1', 10], ['nod1:start', 'speech1:start']],
  testspeechgestures: [
    ['g1:start', 'welkom:deicticheart1'], ['g1:end', 'g1:start', 2], ['transleft:start', 0], ['transleft:end', 'g1:start'],
    ['g1:start', 2], ['relaxleft:start', 4.5], ['relaxleft:end', 6.8],
  ],
  testspeechgesturesync2x: [['speech1:start', 'beat5:stroke'], ['beatstop:start', 'beat5:end', 3], ['speech2:start', 'beatstop:end']],
};

test('each script of the compliance suite reports every point once, in order, when it requires', withSuite, () => {
  const names = suiteNames();
  assert.equal(names.length, 25);
  for (const name of names.filter((one) => one !== 'bmlnoid.xml')) {
    const text = script(name).replace(/<!--[^]*?-->/g, '');
    const played = play(script(name));
    const isOverlap = name === 'testgazeoverlap.xml';
    assert.deepEqual([played.status, played.complaints.length], [0, Number(isOverlap)], name);
    const expected = [...text.matchAll(/<(?!bml|sync)(\w+)[^>]*?\bid\s*=\s*"(\w+)"/g)].slice(0, isOverlap ? 1 : undefined).map(([, type, id]) => {
      const marks = type === 'speech' ? [...text.matchAll(/<sync id="(\w+)"/g)].map(([, mark]) => mark) : [];
      return [id, POINTS[type] ?? ['start', ...marks, 'end'].join(' ')];
    });
    const points = played.progress.map(({ sync }) => sync);
    const reported = (id) => points.filter((sync) => sync.startsWith(`${id}:`)).map((sync) => sync.split(':')[1]).join(' ');
    assert.deepEqual(expected.map(([id]) => [id, reported(id)]), expected, name);
    assert.deepEqual([points[0], points.at(-1), points.length - 2], ['start', 'end', expected.flatMap(([, all]) => all.split(' ')).length], name);
    assertTimes(played, REQUIRED_TIMES[name.replace('.xml', '')] ?? [], name);
  }
  assert.deepEqual(play(script('bmlnoid.xml')).lines.filter(({ type }) => /error|accepted/.test(type)).map(({ type }) => type), ['error']);
});

test('the suite’s sequences append, are replaced, and may use their ids again', withSuite, () => {
  const [one, two, replace] = ['testspeech1', 'testspeech2', 'replace'].map((name) => script(`appendandreplace/${name}.xml`));
  const appended = play(one + two);
  assert.equal(appended.timeOf('start', 'bml2'), appended.timeOf('end', 'bml1'));
  const { progress } = play(one + two + replace.replace('id=', 'at="0.2" id=') + one + two);
  const ends = progress.filter(({ sync }) => sync === 'end').map(({ id, interrupted }) => `${id}${interrupted ? '!' : ''}`);
  assert.deepEqual(ends, ['bml1!', 'bml2!', 'bml3', 'bml1', 'bml2']);
});

test('numbers pin, constraints move and stretch, and other blocks can be named', () => {
  const played = play(bml(`${speech('s', 'One <sync id="a"/> two three four <sync id="b-1"/> five')}
    <gesture id="g" lexeme="BEAT" stroke=" 4 "/><head id="h" lexeme="SHAKE" repetition="2"/><wait id="w" max-wait="1.5"/>
    <faceLexeme id="f" lexeme="OPEN_LIPS" end="g:stroke:1 - 0.5"/><gaze id="z" target="bluebox" start="w:end"/>
    ${together('h:start', 's:a')}${together('s:b-1', 'h:end-1')}${together('z:relax', '6')}
    <constraint><after ref="w:end"><sync ref="s:start"/></after></constraint>`)
    + bml('<wait id="late" start="b:g:end+1"/>', 'id="c"'));
  assert.deepEqual(played.complaints, []);
  assertTimes(played, [
    ['g:stroke', 4], ['g:start', 'g:stroke', -0.58], ['f:end', 3.5], ['f:start', 1.5], ['s:start', 1.5], ['h:start', 's:a'],
    ['h:end', 's:b-1', 1], ['z:start', 1.5], ['z:relax', 6], ['late:start', 'g:end', 1],
  ]);
});

const relate = (name, own, ...refs) =>
  `<constraint><${name}${own ? ` ref="${own}"` : ''}>${refs.map((ref) => `<sync ref="${ref}"/>`).join('')}</${name}></constraint>`;
const together = (...refs) => relate('synchronize', '', ...refs);
const nod = (more = '', id = 'h') => `<head id="${id}" lexeme="NOD" ${more}/>`;
const look = (more = '', id = 'z') => `<gaze id="${id}" target="bluebox" ${more}/>`;
const beat = (more = '') => `<gesture id="g" lexeme="BEAT" ${more}/>`;
const line = (more) => speech('s', 'This is a complete description of a behaviour.', more);

test('times that can all hold do, in whichever order they are written', () => {
  const cases = [
    [[nod('start="1"'), look('start="0" end="5"'), together('h:end', 'z:end')], ['h:start', 1], ['h:end', 5]],
    [[nod('start="1"'), look('start="0" end="5"'), together('z:end', 'h:end')], ['h:start', 1], ['h:end', 5]],
    [[line(), look('start="0"'), nod(), together('z:end', 'h:end'), together('h:end', 's:end')], ['s:start', 0], ['z:end', 's:end'], ['h:start', 's:end', -1.2]],
    [[line(), look(), relate('before', 's:start', 'z:ready'), relate('after', 's:end', 'z:relax')], ['z:start', 0], ['z:ready', 2 / 3], ['s:start', 'z:ready'], ['z:relax', 's:end']],
    [[look('start="0"'), relate('before', '1', 'z:end')], ['z:end', 1], ['z:ready', 1 / 3]],
    [[nod('start="z:start"'), look('start="h:start"')], ['h:start', 0], ['z:start', 0], ['z:end', 2]],
    [[beat('start="s:start"'), line('end="g:end"')], ['g:start', 0], ['g:end', 's:end'], ['g:stroke', 0.58]],
    [[beat(), line('start="g:start" end="g:end"')], ['s:start', 0], ['g:end', 's:end']],
    [[nod(), '<wait id="w" start="h:end" end="z:start" duration="2"/>', look()], ['z:start', 'h:end', 2]],
    [[line(), look('start="s:start" end="10"')], ['s:start', 0], ['z:ready', 2 / 3], ['z:relax', 10, -2 / 3]],
    [[line(), beat('stroke="s:start"'), nod('start="s:start" end="6.58"')], ['s:start', 0.58], ['h:ready', 2.08], ['h:relax', 5.08]],
    [[nod(), look('start="0" end="h:end"')], ['h:start', 0], ['z:end', 1.2]],
    [[nod(), '<wait id="w" start="b:h:end"/>'], ['w:start', 'h:end']],
  ];
  for (const [parts, ...rows] of cases) {
    for (const body of [parts.join(''), [...parts].reverse().join('')]) {
      const played = play(bml(body));
      assert.deepEqual(played.complaints, [], body);
      assertTimes(played, rows, body);
    }
  }
});

test('what cannot hold is dropped alone, and named', () => {
  for (const [body, cause] of [
    [together('h:end', '1'), /cannot all hold: "h:end", 1.*2.*constraint is dropped/],
    [together('h:end', 'none:end'), /"none:end" names nothing.*constraint is dropped/],
    [relate('after', 'h:end', 'h:start'), /cannot all hold: "h:end", "h:start"/],
    [look('start="g:end"') + beat('start="z:end"'), /form a cycle: ("[gz]:end"(, )?){2}/],
  ]) {
    const played = play(bml(`<required>${nod('start="2"')}</required>${body}`));
    assert.match(played.complaints[0].message, cause);
    assertTimes(played, [['h:start', 2], ['h:end', 3.2]], body);
    assert.deepEqual(played.progress.filter(({ sync }) => /^[gz]:/.test(sync)), []);
  }
  const stretched = (count) => play(bml(Array.from({ length: count }, (_, n) =>
    `<wait id="w${n}" start="${n}"/>${relate('after', `${n + 0.5}`, `w${n}:end`)}`).join('')));
  assert.deepEqual(stretched(40).complaints, []);
  assert.deepEqual(stretched(200).complaints, []);
  const nested = Array.from({ length: 400 }, (_, n) =>
    `<faceLexeme id="f${n + 1}" lexeme="OPEN_LIPS" start="f${n}:attackPeak" end="40"/>`).join('');
  const intricate = play(bml(`<faceLexeme id="f0" lexeme="OPEN_LIPS"/>${nested}<wait id="w" start="0"/>${together('w:end', '1')}`));
  assert.match(intricate.complaints[0].message, /too intricate/);
  assertTimes(intricate, [['f9:start', 4.5], ['f400:end', 40]], 'intricate');
  const elsewhere = play(bml(nod()) + bml('<wait id="w" start="h:end"/>', 'id="c"'));
  assert.match(elsewhere.complaints[0].message, /"h:end" names nothing that is played in this block/);
});

test('random constraints that were read off a true schedule all hold', () => {
  const random = seeded(8);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const bodies = { h: nod(), z: look(), g: beat(), f: '<faceLexeme id="f" lexeme="OPEN_LIPS"/>' };
  const kinds = { h: 'head', z: 'gaze', g: 'gesture', f: 'faceLexeme' };
  for (let trial = 0; trial < 40; trial++) {
    const truth = Object.entries(kinds).flatMap(([id, kind]) => {
      let time = 2 * random();
      return POINTS[kind].split(' ').map((point) => [`${id}:${point}`, Number((time += 0.05 + random()).toFixed(2))]);
    });
    const rules = Array.from({ length: 8 }, () => {
      const [[one, first], [other, second]] = [pick(truth), random() < 0.2 ? ['bml:start', 0] : pick(truth)];
      return [pick(['synchronize', 'before', 'after']), one, other, Number((first - second).toFixed(2))];
    });
    const body = rules.map(([name, one, other, gap]) => relate(name, `${other}${gap < 0 ? '' : '+'}${gap}`, one)).join('');
    const { complaints, timeOf } = play(bml(Object.values(bodies).join('') + body));
    assert.deepEqual(complaints, [], body);
    for (const [name, one, other, gap] of rules) {
      const lateness = timeOf(one) - (timeOf(other) ?? 0) - gap;
      assert.ok((name === 'after' || lateness < 1e-4) && (name === 'before' || lateness > -1e-4), `${one} in ${body}`);
    }
  }
});

test('conflicts go by part of the body, and spare what is required or is only the ground state', () => {
  const sit = (name, more = '') => `<${name} id="p" ${more}><stance type="SITTING"/></${name}>`;
  const cross = '<posture id="q" start="3" end="6"><pose part="ARMS" lexeme="ARMS_CROSSED"/></posture>';
  const started = (body) => play(bml(body)).progress.filter(({ sync }) => /:start/.test(sync)).map(({ sync }) => sync[0]).sort().join('');
  assert.equal(started(`<gazeShift id="y" target="LEFT"/>${look()}`), 'yz');
  assert.equal(started(`${look('', 'y')}<required>${look()}</required>`), 'z');
  assert.equal(started(look('start="0" end="10"', 'y') + look('start="1" end="10"')), 'y');
  assert.equal(started(look('', 'y') + look('start="1"')), 'yz');
  assert.equal(started('<required><face id="f"><lexeme lexeme="OPEN_LIPS"/><lexeme lexeme="NOPE"/></face></required>'), '');
  const { complaints, at } = play(bml(sit('posture', 'start="0" end="10"') + cross));
  assert.deepEqual([complaints, at(4).hips, at(7).hips], [[], at(2).hips, at(2).hips]);
  assert.ok(at(2).hips[1] < -0.3);
  assert.notDeepEqual(at(4).joints.leftLowerArm, at(2).joints.leftLowerArm);
});

test('in a conflict the earlier block wins, and within a block the first; what does not conflict plays', () => {
  const point = (id, more) => `<pointing id="${id}" target="bluebox" ${more}/>`;
  const { progress, complaints } = play(
    bml(`${point('held', 'start="0" end="9"')}${speech('talk', 'This takes a good while to say.')}<gaze id="look" target="UP" end="4" start="0"/>`)
    + bml(`<gesture id="left" lexeme="WAVE" mode="LEFT_HAND"/><gesture id="right" lexeme="BEAT"/><gesture id="twin" lexeme="OK"/>
      <gesture id="next" lexeme="OFFER" start="0.5"/>${speech('over', 'No.')}${speech('after', 'Yes.', 'start="4"')}
      <gaze id="away" target="LEFT"/><gaze id="then" target="LEFT" start="3"/><head id="nod" lexeme="NOD" start="over:end"/>`, 'id="c" at="1"'));
  const started = progress.filter(({ sync }) => sync.endsWith(':start')).map(({ sync }) => sync.split(':')[0]);
  assert.deepEqual(started, ['held', 'talk', 'look', 'right', 'next', 'then', 'after']);
  assert.deepEqual(complaints.map(({ message }) => message.replace(/ at that time|;.*/g, '')), [
    'the earlier block "b" has the left hand', '"right" has the right hand', 'the earlier block "b" has the voice',
    'the earlier block "b" has the gaze', '"over:end" is a point of a behaviour that is dropped',
  ]);
});

test('a gesture with no mode takes the free hand, and is mirrored', () => {
  const both = (mode) => play(bml(`<gesture id="w" lexeme="WAVE"/><gesture id="t" lexeme="THINK" ${mode}/>`), 4);
  assert.deepEqual(both('').complaints, []);
  assert.equal(both('').stdout, both('mode="LEFT_HAND"').stdout);
  assert.match(both('mode="BOTH_HANDS"').complaints[0].message, /"w" has the right hand/);
});

test('every face lexeme shows on its own side, and a shift lasts until the next or a REPLACE', () => {
  const cases = {
    OBLIQUE_BROWS: 'browInnerUp', RAISE_BROWS: 'browOuterUpRight', RAISE_LEFT_BROW: 'browOuterUpLeft', RAISE_RIGHT_BROW: 'browOuterUpRight',
    LOWER_BROWS: 'browDownLeft', LOWER_LEFT_BROW: 'browDownLeft', LOWER_RIGHT_BROW: 'browDownRight', RAISE_MOUTH_CORNERS: 'mouthSmileLeft',
    RAISE_LEFT_MOUTH_CORNER: 'mouthSmileLeft', RAISE_RIGHT_MOUTH_CORNER: 'mouthSmileRight', LOWER_MOUTH_CORNERS: 'mouthFrownRight',
    LOWER_LEFT_MOUTH_CORNER: 'mouthFrownLeft', LOWER_RIGHT_MOUTH_CORNER: 'mouthFrownRight', OPEN_MOUTH: 'jawOpen',
    OPEN_LIPS: 'mouthLowerDownLeft', WIDEN_EYES: 'eyeWideLeft', CLOSE_EYES: 'eyeBlinkRight',
  };
  const shifts = Object.keys(cases).map((lexeme, index) => `<faceShift id="f${index}" start="${index}"><lexeme lexeme="${lexeme}" amount="1"/></faceShift>`);
  const { at, complaints } = play(bml(shifts.join('')) + bml('', 'id="c" composition="REPLACE" at="20"'));
  assert.deepEqual(complaints, []);
  Object.entries(cases).forEach(([lexeme, shape], index) => {
    const { weights } = at(index + 1);
    const twin = shape.replace(/Left|Right/, (side) => (side === 'Left' ? 'Right' : 'Left'));
    assert.ok(weights[shape] > 0.2 && Boolean(weights[twin]) !== /LEFT|RIGHT/.test(lexeme), lexeme);
  });
  assert.deepEqual([at(19).weights, at(21).weights], [at(17).weights, {}]);

  const smile = play(bml('<face id="f" overshoot="0.5"><ext:facs au="12" side="LEFT" amount="0.4"/></face>'), 10);
  assert.ok(Math.abs(smile.at(0.5).weights.mouthSmileLeft / smile.at(1).weights.mouthSmileLeft - 1.5) < 0.01 && !smile.at(1).weights.mouthSmileRight);
});

test('the best description that can be read is spoken, and the core otherwise', () => {
  const level = (priority, type, body) => `<description priority="${priority}" type="${type}">${body}</description>`;
  const ssml = (priority, body) => level(priority, 'application/ssml+xml', `<speak xmlns="http://www.w3.org/2001/10/synthesis">${body}</speak>`);
  const said = (levels) => JSON.parse(run(['convert', '-'], bml(`<speech id="s"><text>a &lt;b <sync id="m"/></text>${levels}</speech>`)).stdout).data[0].say;
  assert.equal(said(level(9, 'x/y', '<x:a>no</x:a>') + ssml(3, 'no mark')), 'a < b <sync id="m"/>');
  assert.equal(said(ssml(1, 'another <mark name="x"/>')), 'a < b <sync id="m"/>');
  assert.equal(said(ssml(1, 'low <mark name="m"/>') + ssml(2, '<sub alias="high">hi</sub> <emphasis><mark name="m"/></emphasis>')), 'high <sync id="m"/>');
});

test('the example converts to JSON that plays the same, however its file was saved', () => {
  const text = readFileSync(inProject('examples/tour.xml'), 'utf8');
  const { stdout, complaints } = play(text, 4);
  assert.deepEqual(complaints, []);
  assert.equal(play(run(['convert', '-'], text).stdout, 4).stdout, stdout);
  assert.equal(play(Buffer.from(`\uFEFF${text.replace('UTF-8', 'UTF-16').replaceAll('\n', '\r\n')}`, 'utf16le'), 4).stdout, stdout);
  assert.equal(play({ type: 'xml', text: text.replace('UTF-8', 'ISO-8859-1') }, 4).stdout, stdout);
  for (const flag of ['door', 'door=1,2', 'door=1,2,3,4', '=1,2,3', 'door=1,x,3']) assert.equal(run(['render', '--target', flag, '-']).status, 2);
});

const converted = (body) => {
  const { stdout, stderr } = run(['convert', '-'], bml(body));
  assert.equal(stderr, '', body);
  return JSON.parse(stdout).data;
};

test('every element that has a target takes a position', () => {
  for (const name of ['gaze', 'gazeShift', 'headDirectionShift', 'pointing']) {
    const aimed = (target) => play(bml(`<${name} id="a" target="${target}"/>`), 2);
    const named = aimed('bluebox');
    assert.deepEqual(named.complaints, []);
    for (const target of ['1,1.5,2', ' 1.0, 1.5, 2e0 ', '1 1.5 2']) assert.equal(aimed(target).stdout, named.stdout, `${name} ${target}`);
  }
  for (const target of ['1,1', '1,1,1,1', '1,x,1', '1,5 1,5 2,5']) {
    assert.ok(play(bml(`<gaze id="a" target="${target}"/>`)).complaints[0].message.includes(`"${target}"`), target);
  }
});

test('the everyday names of expressions show, and an emotion may be the whole of a face', () => {
  const shown = (body) => {
    const { at, complaints } = play(bml(body));
    assert.deepEqual(complaints, [], body);
    return at(1).weights;
  };
  const lexeme = (name) => `<faceLexeme id="f" lexeme="${name}" amount="1"/>`;
  for (const [name, shape] of [['smile', 'mouthSmileLeft'], ['Frown', 'mouthFrownRight'], ['furrow', 'browDownLeft']]) {
    assert.ok(shown(lexeme(name))[shape] > 0.2, name);
  }
  const emotions = { happy: 'HAPPINESS', joy: 'HAPPINESS', sad: 'SADNESS', angry: 'ANGER', afraid: 'FEAR', surprised: 'SURPRISE', disgusted: 'DISGUST' };
  assert.deepEqual(Object.keys(emotions).map((name) => converted(lexeme(name))[0].emotion), Object.values(emotions));
  assert.deepEqual(shown('<faceShift id="f"><lexeme lexeme="happy" amount="1"/></faceShift>'), shown(lexeme('HAPPINESS')));
  const mixed = play(bml('<face id="f"><lexeme lexeme="sad"/><lexeme lexeme="smile"/></face>'));
  assert.match(mixed.complaints[0].message, /"sad" is an emotion, so it must be the only part/);
  assert.ok(mixed.at(1).weights.mouthSmileLeft > 0.2);
});

test('a block as the standard’s parser writes it plays as one written by hand', () => {
  const written = play(bml(`<gaze id="b:z" target="bluebox" offsetAngle="0.0" offsetDirection="NONE" influence=""/>
    <wait id="b:w" max-wait="0.0" start="z:ready" end="3.0"/>`), 2);
  assert.deepEqual(written.complaints, []);
  assert.equal(written.stdout, play(bml(`${look()}<wait id="w" start="z:ready" end="3"/>`), 2).stdout);
});
