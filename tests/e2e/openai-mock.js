// A server on loopback with OpenAI's POST /v1/audio/speech.
import { once } from 'node:events';
import { createServer } from 'node:http';

export const mockKey = 'sk-test-Zq81mWc47LpXv20RtYb93NdHs65';
export const mockSampleRate = 24000;

const voices = 'alloy ash ballad cedar coral echo fable marin nova onyx sage shimmer verse'.split(' ');

/** What it says by default: a tone of 60 ms for each character, as 16-bit samples. */
export function mockSpeech({ input, speed = 1 }) {
  const samples = new Int16Array(Math.round((input.length * 0.06 * mockSampleRate) / speed));
  return Buffer.from(samples.map((_, i) => 8000 * Math.sin(i / 20)).buffer);
}

export function refuse(response, status, message, { code = null, headers = {} } = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message, type: 'invalid_request_error', param: null, code } }));
}

/** Sends the bytes in pieces that end inside samples, and leaves the response open. */
export async function stream(response, bytes, pieceBytes = 4801) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'audio/pcm' });
  for (let start = 0; start < bytes.length; start += pieceBytes) {
    await new Promise((resolve) => response.write(bytes.subarray(start, start + pieceBytes), resolve));
  }
}

function faultIn({ model, input, voice, speed = 1, response_format: format }) {
  if (typeof model !== 'string' || !model) return 'model is required';
  if (typeof input !== 'string' || !input || input.length > 4096) return 'input must have 1 to 4096 characters';
  if (!voices.includes(voice)) return `there is no voice ${voice}`;
  if (!(speed >= 0.25 && speed <= 4)) return 'speed must be 0.25 to 4';
  return format === 'pcm' ? null : 'this mock makes only pcm';
}

/**
 * Starts it until the test is over. `speak(body)` gives the samples. Each function that is pushed to `script` answers
 * one valid request instead, given the response and the samples. `env` points bmld at it.
 */
export async function openAiMock(context, speak = mockSpeech) {
  const mock = { requests: [], script: [], connections: 0, env: {} };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
    const { authorization } = request.headers;
    mock.requests.push({ url: request.url, authorization, body });
    if (request.method !== 'POST' || request.url !== '/v1/audio/speech') return refuse(response, 404, 'no such path');
    if (authorization !== `Bearer ${mockKey}`) {
      return refuse(response, 401, `Incorrect API key provided: ${authorization}`, { code: 'invalid_api_key' });
    }
    if (faultIn(body)) return refuse(response, 400, faultIn(body));
    const samples = await speak(body);
    if (mock.script.length > 0) return mock.script.shift()(response, samples);
    await stream(response, samples);
    return response.end();
  });
  server.keepAliveTimeout = 0;
  server.on('connection', () => mock.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => {
    server.close();
    server.closeAllConnections();
  });
  mock.env = { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, OPENAI_API_KEY: mockKey };
  mock.dropConnections = () => server.closeAllConnections();
  return mock;
}
