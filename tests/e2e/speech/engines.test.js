// The engines, their protocol, and the choice of a voice. tests/heavy/piper.test.js has Piper's voices.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { mockKey, mockSpeech, openAiMock, refuse, stream } from '../openai-mock.js';
import { inBuild, inProject, patient, program, scratch } from '../support.js';
import { assertTimed, jsonProcess, loudness, oddText, openVoices, secondsOf, seeded } from '../voices.js';

const bytesOf = (samples) => Buffer.from(new Int16Array(samples).buffer);
const pcm = (samples) => bytesOf(samples).toString('base64');

function wav(samples, { channels = 1, length = samples.length * 2 } = {}) {
  const header = Buffer.from('RIFF....WAVEodd \x01\0\0\0x\0fmt \x10\0\0\0\x01\0..\x44\xac\0\0......\x10\0data....', 'latin1');
  header.writeUInt16LE(channels, 32);
  header.writeUInt32LE(length, header.length - 4);
  return Buffer.concat([header, bytesOf(samples)]);
}

function script(context, name, text) {
  const path = scratch(context, name);
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

/** An engine whose texts are commands for its shell. */
function puppet(context, flags = [], env = {}) {
  const path = script(context, 'puppet.sh', `#!/bin/bash
    echo '{"voices":[{"name":"a","lang":"en"}]}'
    while read -r line; do line=\${line#*'"text":"'}; eval "$(base64 -d <<<"\${line%%'"'*}")"; done`);
  const voices = openVoices(context, [path, ...flags], env);
  const run = (command, words = []) => voices.say(Buffer.from(command).toString('base64'), { words });
  const answer = (lines, words) => run(lines.map((line) => `printf '%s\\n' '${JSON.stringify(line)}'`).join(';'), words);
  const report = async (text) => (await run(`echo '{"last":true,"warning":"'"${text}"'"}'`)).warning.replace('puppet: ', '');
  return { ...voices, run, answer, report };
}

const listing = (context, name, voices) => script(context, name, `#!/bin/sh\necho '${JSON.stringify({ voices })}'; cat`);

function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

async function awaitDeath(pid) {
  while (isAlive(pid)) await sleep(5);
}

// The stalls come first, and the other tests run while they wait.
describe('engines', { concurrency: 6, ...patient }, () => {
  it('a stalled engine is killed with its children, and started again', async (t) => {
    const engine = puppet(t);
    const child = await engine.run(`sleep 100 & echo '{"warning":"'$!'"}'; printf '{"half a line'; wait`);
    assert.equal(child.error, 'the engine puppet stalled: it wrote no line for 8 s');
    await awaitDeath(child.warning.replace('puppet: ', ''));
    assert.equal(await engine.report('well'), 'well');
  });

  for (const [when, stall] of Object.entries({ before: () => {}, during: (response, bytes) => stream(response, bytes) })) {
    it(`openai: a stall ${when} the body is an error, and the next text is spoken`, async (t) => {
      const mock = await openAiMock(t);
      mock.script.push(stall);
      const voices = openVoices(t, ['openai'], mock.env);
      assert.match((await voices.say('Hello')).error, /stalled/);
      assert.deepEqual(bytesOf((await voices.say('Next')).samples), mockSpeech({ input: 'Next' }));
    });
  }

  for (const voice of ['flite', 'espeak-ng']) {
    it(`${voice} times its words and phonemes, follows the rate, and repeats itself exactly`, async (t) => {
      const voices = openVoices(t);
      const text = 'Papa, one of the cafés is such a mess.';
      const said = await voices.say(text, { voice });
      assertTimed(said, text);
      assert.equal(said.warning, undefined);
      assert.ok(said.words.every((word) => loudness(said, word) > 300));
      assert.ok(said.words[1].start - said.words[0].end > 0.1, 'the comma is a pause');
      const mess = said.words.at(-1);
      assert.match(said.phonemes.find(({ start }) => start === mess.start).value, /^m$/i);
      const fast = await voices.say(text, { voice, rate: 2 });
      assert.ok(Math.abs(secondsOf(fast) / secondsOf(said) - 0.5) < 0.1);
      const below = seeded(7);
      for (let i = 0; i < 5; i++) {
        const odd = oddText(below);
        assertTimed(await voices.say(odd, { voice }), odd);
      }
      assert.deepEqual(await voices.say(text, { voice }), said);
    });
  }

  it('flite marks stress, has other voices, and says what it skips', async (t) => {
    const voices = openVoices(t);
    assert.deepEqual((await voices.say('the table')).words.map(({ stressed }) => stressed), [undefined, true]);
    const sounds = new Set();
    for (const voice of ['slt', 'awb', 'rms', 'kal16']) {
      const said = await voices.say('Hi', { voice });
      assertTimed(said, 'Hi');
      sounds.add(pcm(said.samples));
    }
    assert.equal(sounds.size, 4);
    assert.match((await voices.say('Say привет')).warning, /^flite: .*only English.*"привет"/);
    const nothing = await voices.say('你好');
    assert.deepEqual([nothing.samples, nothing.error], [[], undefined]);
    assert.match(nothing.warning, /你好/);
  });

  it('espeak-ng reads other scripts, or says that it cannot', async (t) => {
    const voices = openVoices(t);
    const sounds = (said) => said.phonemes.map(({ value }) => value).join('').replaceAll('_', '');
    const chinese = await voices.say('你好，今天', { lang: 'zh-CN', words: ['你好，', '今天'] });
    assertTimed(chinese, '你好， 今天');
    assert.match(sounds(chinese), /^ni.{1,4}tɕin/);
    assertTimed(await voices.say('Добры дзень', { lang: 'be' }), 'Добры дзень');
    assert.match((await voices.say('世界', { lang: 'ja' })).warning, /kanji/);
  });

  it('the engines in C refuse a bad request, and go on', async (t) => {
    for (const engine of [jsonProcess(t, program, ['flite']), jsonProcess(t, inBuild('engines/espeak-ng'))]) {
      const [{ name: voice }] = (await engine.read()).voices;
      for (const bad of [[], { voice, rate: 1 }, { text: 'a', voice, rate: 0 }, { text: 'a', voice: '../a', rate: 1 }]) {
        assert.match((await engine.ask(bad)).error, /"(text|voice)"/);
      }
      assert.equal((await engine.ask({ text: 'a', voice, rate: 1 })).last, true);
    }
  });

  it('the example engine speaks', async (t) => {
    const said = await openVoices(t, [inProject('examples/engine.py')]).say('Bonjour à tous', { lang: 'fr' });
    assert.equal(said.voice, 'engine:beep');
    assertTimed(said, 'Bonjour à tous');
  });

  it('with no flags, flite and espeak-ng are all that a client may use', async (t) => {
    const voices = openVoices(t);
    const { voices: list } = await voices.list();
    assert.deepEqual(list[0], { name: 'flite:slt', lang: 'en-US' });
    assert.deepEqual([...new Set(list.map(({ name }) => name.split(':')[0]))], ['flite', 'espeak-ng']);
    assert.ok(new Set(list.map(({ lang }) => lang.split('-')[0])).size >= 100);
    const { pid } = voices.child;
    assert.equal(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ').length, 1);
    for (const { name, lang } of list) assert.deepEqual(await voices.choose(name), { voice: name, lang });

    const marker = scratch(t, 'ran');
    const stranger = script(t, 'stranger', `#!/bin/sh\ntouch ${marker}`);
    for (const [voice, lang, expected] of [
      [null, 'en-GB', /^flite:slt$/],
      [null, 'de-AT', /^espeak-ng:de$/],
      [null, 'PT_br', /^espeak-ng:pt-BR$/],
      [null, 'fr', /^espeak-ng:fr-FR$/],
      [null, 'no', /^espeak-ng:nb$/],
      ['', '', /^flite:slt$/],
      ['RMS', 'en', /^flite:rms$/],
      ['espeak-ng', 'es-MX', /^espeak-ng:es-419$/],
      ['espeak-ng:fr', null, /^espeak-ng:fr-FR$/],
      ['stl', null, /no voice "stl"; the nearest is "flite:slt"/],
      ['espeak', null, /the nearest is "espeak-ng"/],
      ['flite:rsm', null, /flite has no voice "rsm"; the nearest is "flite:rms"/],
      ['flit:slt', null, /no engine "flit"; the nearest is "flite"/],
      [null, 'dee', /no voice speaks "dee"; the nearest language tag is "de"/],
      ['slt', 'de', /flite:slt speaks en-US, not "de"/],
      ['flite', 'de', /no voice of flite speaks "de"/],
      ['piper', null, /not enabled; start bmld with --voice piper/],
      ['openai:alloy', null, /not enabled; start bmld with --voice openai/],
      [stranger, null, /no voice/],
      [`${stranger}:a`, null, /no engine/],
    ]) {
      const choice = await voices.choose(voice, lang);
      assert.match(choice.voice ?? choice.error, expected);
    }
    assert.ok(!existsSync(marker));
  });

  it('a language goes to the default voice, then to another of the flags, then to espeak-ng', async (t) => {
    const own = listing(t, 'own.sh', [{ name: 'hans', lang: 'de' }, { name: 'kate', lang: 'en-GB' }, { name: 'ana', lang: 'es' }]);
    const voices = openVoices(t, ['flite:rms', `${own}:kate`]);
    for (const [voice, lang, expected] of [
      [null, null, 'flite:rms'],
      [null, 'en', 'flite:rms'],
      [null, 'en-AU', 'flite:rms'],
      [null, 'en-GB', 'own:kate'],
      [null, 'es', 'own:ana'],
      [null, 'it', 'espeak-ng:it'],
      ['own', null, 'own:kate'],
      ['own', 'de', 'own:hans'],
      ['hans', null, 'own:hans'],
    ]) {
      assert.equal((await voices.choose(voice, lang)).voice, expected);
    }
    const open = openVoices(t, [listing(t, 'open', [{ name: 'a', lang: '*' }, { name: '*', lang: '*' }])]);
    assert.deepEqual(await open.choose('open:whoever', 'sw'), { voice: 'open:whoever', lang: 'sw' });
    assert.match((await open.choose('whoever')).error, /no voice/);
  });

  it('a wrong flag, or an engine that cannot start, is an error that says why', async (t) => {
    const printing = (line) => script(t, 'own', `#!/bin/sh\necho '${line}'`);
    for (const [flags, expected, env] of [
      [['flit'], /no engine "flit".*flite, espeak-ng, piper and openai/],
      [['flite:sltt'], /the nearest is "flite:slt"/],
      [[scratch(t, 'absent')], /^absent: its program cannot be run: No such file/],
      [['./a/flite.py'], /the name of another engine/],
      [['./a/own.py', './b/own.js'], /the name of another engine/],
      [[printing('{"error":"no model"}')], /^own: no model$/],
      [[printing('Loading...')], /not a JSON object.*"Loading\.\.\."/],
      [[printing('{"voices":[]}')], /lists its "voices"/],
      [[printing('{"voices":[{"name":"a"}]}')], /\/voices\/0 no "name" and "lang"/],
      [[script(t, 'own', '#!/bin/sh\nexit 3')], /exited with status 3/],
      [['piper'], /not installed; run: .*piper --install en_US-john-medium$/, { XDG_CACHE_HOME: scratch(t, 'cache') }],
      [['openai'], /OPENAI_BASE_URL must be/, { OPENAI_BASE_URL: '127.0.0.1/v1' }],
    ]) {
      assert.match((await openVoices(t, flags, env).list()).error, expected);
    }
  });

  it("an engine gets its flags' names, and neither the key nor other descriptors", async (t) => {
    const own = script(t, 'own', `#!/bin/sh\necho '{"error":"'"$#|$1|$2"'"}'`);
    assert.equal((await openVoices(t, [own]).list()).error, 'own: 0||');
    assert.equal((await openVoices(t, [`${own}:a b;$x`, own]).list()).error, 'own: 2|a b;$x|');
    const engine = puppet(t, ['flite'], { OPENAI_API_KEY: mockKey, OTHER: 'kept' });
    await engine.choose('flite');
    assert.equal(await engine.report('$OPENAI_API_KEY $OTHER'), ' kept');
    const descriptors = readdirSync(`/proc/${await engine.report('$$')}/fd`);
    assert.deepEqual(descriptors.filter((number) => number !== '255'), ['0', '1', '2']); // 255 is bash's script
  });

  it('a busy engine ends when its parent is killed', async (t) => {
    const engine = puppet(t);
    const pid = await engine.report('$$');
    await engine.run(`echo '{"last":true}'; exec sleep 1000`);
    engine.child.kill('SIGKILL');
    await awaitDeath(pid);
    await engine.closed;
  });

  it('an answer may come in several lines, as WAV files, and with open ends', async (t) => {
    const engine = puppet(t);
    const said = await engine.answer([
      { audio: pcm([1, -2]), sampleRate: 8000, phonemes: [{ value: 'a', start: 0 }] },
      { words: null },
      { audio: pcm([3, 4]) },
      { audio: pcm([5, 6, 7, 8]), phonemes: [{ value: 'b', start: 0.0005, end: 9 }], last: true },
    ]);
    assert.deepEqual([said.samples, said.progress], [[1, -2, 3, 4, 5, 6, 7, 8], [2, 4]]);
    assert.deepEqual(said.phonemes, [{ value: 'a', start: 0, end: 0.0005 }, { value: 'b', start: 0.0005, end: 0.001 }]);
    for (const [length, samples] of [[4, [1, 2]], [0, [1, 2, 3]], [0xffffffff, [1, 2, 3]]]) {
      const file = await engine.answer([{ audio: wav([1, 2, 3], { length }).toString('base64'), last: true }]);
      assert.deepEqual([file.samples, file.sampleRate], [samples, 44100]);
    }
  });

  it("an engine's words may be divided and spelled otherwise, but must have the same letters", async (t) => {
    const engine = puppet(t);
    const below = seeded(11);
    const letters = [...'aÉz7я你'];
    const divide = (all) => all.map((letter, i) => (i > 0 && below(3) === 0 ? ` ${letter}` : letter)).join('').split(' ');
    const timed = (words) => {
      let count = 0;
      return words.map((value) => ({ value, start: count / 1000, end: (count += value.length) / 1000 }));
    };
    for (let i = 0; i < 20; i++) {
      const text = Array.from({ length: 2 + below(20) }, () => letters[below(letters.length)]);
      const wanted = divide(text);
      const words = timed(divide(text)).map((word) => ({ ...word, value: `(${word.value.replaceAll('É', 'e')}),` }));
      const lines = [{ audio: pcm(Array(200).fill(1)), sampleRate: 8000, words, last: true }];
      assert.deepEqual((await engine.answer(lines, wanted)).words, timed(wanted));
      const other = [[...wanted, 'q'], ['q', ...wanted], [text.slice(0, -1).join('')]][i % 3];
      assert.deepEqual((await engine.answer(lines, other)).words, []);
    }
  });

  it('an engine that breaks the protocol gives an error, and is started again', async (t) => {
    const engine = puppet(t);
    const sound = { audio: pcm([1]), sampleRate: 8000 };
    for (const [answer, expected] of [
      ['exit 4', /exited with status 4/],
      ['kill -KILL $$', /died: Killed/],
      ['exec >&-; sleep 100', /closed its output/],
      [String.raw`printf 'oops\e\xff\n'`, /not a JSON object in UTF-8: "oops "/],
      ['yes {}', /20000 lines without "last"/],
      ['cat /dev/zero', /over 32 MiB/],
      [[{ error: 'out of\nmemory' }], /^puppet: out of memory$/],
      [[{ audio: '!' }], /not base64/],
      [[{ audio: pcm([1]) }], /"sampleRate" of 8000/],
      [[{ ...sound, audio: 'AA==' }], /middle of a 16-bit sample/],
      [[sound, { ...sound, sampleRate: 16000 }], /changed its "sampleRate"/],
      [[{ audio: wav([1, 2], { channels: 2 }).toString('base64') }], /WAV.*one channel/],
      [[{ words: 'a' }], /not an array/],
      [[{ words: [{ start: 0 }] }], /\/words\/0.*"value"/],
      [[{ phonemes: [{ value: 'a', start: 1e300 }] }], /\/phonemes\/0.*"start"/],
      [[{ words: [{ value: 'a', start: 2, end: 1 }] }], /"end"/],
      [[{ words: [{ value: 'a', start: 2 }, { value: 'b', start: 1 }] }], /\/words\/1.*earlier/],
    ]) {
      assert.match((await (Array.isArray(answer) ? engine.answer(answer) : engine.run(answer))).error, expected);
      assert.equal(await engine.report('well'), 'well');
    }
    await engine.run(`cat <<<'{"last":true}\n{"last":true}'`);
    assert.match((await engine.run(':')).error, /more after its "last" line/);
    const pid = await engine.report('$$');
    process.kill(pid, 'SIGKILL');
    await awaitDeath(pid);
    assert.equal(await engine.report('well'), 'well', 'a death between phrases costs none');
  });

  it('openai: audio is passed on as it comes, over one connection', async (t) => {
    const mock = await openAiMock(t);
    const engine = jsonProcess(t, inBuild('engines/openai'), [], { ...mock.env, OPENAI_TTS_MODEL: 'tts-1' });
    await engine.read();
    let finish;
    mock.script.push((response, bytes) => {
      finish = () => response.end(bytes.subarray(4801));
      return stream(response, bytes.subarray(0, 4801));
    });
    mock.script.push((response, bytes) => response.setHeader('content-length', bytes.length).end(bytes));
    for (const input of ['Grüß "dich"', 'With a length', 'In chunks']) {
      engine.send({ text: input, voice: 'nova', lang: 'de', rate: 1.5 });
      const pieces = [];
      for (let line = {}; !line.last; ) {
        line = await engine.read();
        assert.equal(line.error, undefined);
        if (line.audio && pieces.push(Buffer.from(line.audio, 'base64')) === 1 && mock.requests.length === 1) finish();
      }
      assert.deepEqual(Buffer.concat(pieces), mockSpeech({ input, speed: 1.5 }));
      assert.deepEqual(mock.requests.at(-1).body, { model: 'tts-1', input, voice: 'nova', speed: 1.5, response_format: 'pcm' });
    }
    assert.equal(mock.connections, 1);
  });

  it('openai: passing faults are retried, and the others are explained without the key', async (t) => {
    const [mock, elsewhere] = [await openAiMock(t), await openAiMock(t)];
    const voices = openVoices(t, ['openai:sage'], mock.env);
    const refusal = (...args) => (response) => refuse(response, ...args);
    const after = (when) => ({ headers: { 'retry-after': when } });
    const cut = (headers) => (response, bytes) => response.writeHead(200, headers).write(bytes, () => response.destroy());
    for (const [answers, expected] of [
      [[refusal(429, 'slow down', after('0')), refusal(503, 'busy')], null],
      [[refusal(429, 'slow down', after('60'))], /429: slow down \(try again in 60 s\)/],
      [[refusal(503, 'later', after(new Date(Date.now() + 3.6e6).toUTCString()))], /503: later \(try again in 3\d\d\d s\)/],
      [[refusal(429, 'no credit', { code: 'insufficient_quota' })], /429: no credit$/],
      [[refusal(403, `"${mockKey}" and ${mockKey.slice(0, 12)}*** may not`)], /403: \[key\] and \[key\] may not$/],
      [[(response) => response.writeHead(307, { location: `${elsewhere.env.OPENAI_BASE_URL}/audio/speech` }).end()], /redirect/],
      [[cut({})], /cut short/],
      [[cut({ 'content-length': 1e6 })], /cut short/],
      [[(response) => response.end(Buffer.alloc(3))], /cut short/],
      [[(response) => response.end()], /no audio/],
      [[(response, bytes) => response.writeHead(200, { 'content-type': 'audio/mpeg' }).end(bytes)], /audio\/mpeg in place of pcm/],
      [[(response) => response.end(wav([...new Int16Array(new Uint8Array(mockSpeech({ input: 'Hi' })).buffer)]))], null],
    ]) {
      mock.requests.length = 0;
      mock.script.push(...answers);
      const said = await voices.say('Hi');
      if (expected) assert.match(said.error, expected);
      else assert.deepEqual([said.error, bytesOf(said.samples)], [undefined, mockSpeech({ input: 'Hi' })]);
      assert.equal(mock.requests.length, answers.length > 1 ? answers.length + 1 : 1);
    }
    assert.equal(elsewhere.connections, 0);
    mock.dropConnections();
    assert.equal((await voices.say('Hi')).error, undefined, 'a connection that was closed while idle is opened again');
    assert.match((await voices.say('Hi', { voice: 'openai:nobody' })).error, /400: there is no voice nobody/);
    const wrongKey = openVoices(t, ['openai'], { ...mock.env, OPENAI_API_KEY: 'sk-wrong' });
    assert.equal((await wrongKey.say('Hi')).error, 'openai: the server answered 401; check OPENAI_API_KEY');
  });
});
