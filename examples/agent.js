// One turn of a voice agent: it listens, thinks, answers with gestures on its words, and is interrupted.
// Start bmld with scripts/run, open its page to see and hear, and run: node examples/agent.js [ADDRESS]
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { connect } from '../build/web/bmld.js'; // In a project of your own: 'bmld-client'.

// These two stand in for a speech recogniser and a language model, whose pieces of text end anywhere.
const listen = () => sleep(300, 'Where is the lift?');
async function* think() {
  const answer = 'Of course! The lift is over **there**, past two doors, and you can also take the stairs.';
  await sleep(300);
  for (const piece of answer.match(/.{1,4}/g)) yield sleep(15, piece);
}

const character = connect(process.argv[2], { WebSocket, fps: 0 });
await character.target('lift', [-2, 1.4, 1.5]);

// With expressivity, whatever it says from now on brings its own gestures, nods and expressions.
character.state('listening', { expressivity: 0.7 });
console.log(`User: ${await listen()}`);

character.state('thinking');

// It speaks from the first clause, while the model still writes. The speech's id is "line", and each of its
// words is a sync point. These gestures outrank its own.
const reply = character.say(think(), {
  with: [
    { type: 'pointing', id: 'point', target: 'lift', stroke: 'line:there' },
    { type: 'gesture', id: 'count', lexeme: 'TWO', mode: 'LEFT_HAND', stroke: 'line:two' },
    { type: 'gesture', id: 'offer', lexeme: 'OFFER', stroke: 'line:stairs' },
  ],
});
character.state('listening');

// The user cuts in. Give the model only what was heard, or it will believe that it mentioned the stairs.
await reply.reached('line:doors');
const { heard, spoken } = await character.stop();
console.log(`Agent: ${heard} [interrupted after ${spoken.toFixed(1)} s]`);
console.log('User: Thanks, I see it!');

character.close();
