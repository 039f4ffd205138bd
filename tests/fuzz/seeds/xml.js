// Seeds for the XML target, and the words that it may put in them.
import { readFileSync, readdirSync } from 'node:fs';
import { FIST, UP, manual, randomMotions, repeated, sigml, sign } from '../../e2e/signing.js';
import { inProject } from '../../e2e/support.js';

const filesIn = (folder, pattern) => readdirSync(inProject(folder), { recursive: true }).filter((name) => pattern.test(name))
  .map((name) => readFileSync(inProject(`${folder}/${name}`), 'utf8'));

const examples = filesIn('examples', /\.(sigml|xml)$/);
const FLAGS = ['', 'both_hands lr_symm', 'both_hands ud_symm outofphase', 'nondominant'];
const PARTS = '<location_hand location="palm"/><location_hand digits="23" location="nail" side="left_at"/>';
const MEETING = `<handconstellation contact="touch">${PARTS}<location_bodyarm location="ear" side="right_at"/></handconstellation>`;
const SPLIT = `<split_handconfig>${FIST}<handconfig handshape="cee12" bend2="0 1 2" contactpair="23" palmor="i"/></split_handconfig>
  <split_location><location_hand location="lowerarm">${PARTS}</location_hand><location_bodyarm location="chest"/></split_location>`;
const TIERS = `<sign_nonmanual><head_tier postsynchronization="lasts_longer"><head_par><head_movement movement="NO" speed="2"/>
  <head_movement movement="LI"/></head_par><neutral/></head_tier><eyegaze_tier><eye_gaze direction="RO"/></eyegaze_tier></sign_nonmanual>`;

const STANDARD = `<bml id="b" composition="REPLACE" characterId="c" xmlns:x="urn:x" x:a="1"><x:y id="e"/><wait id="w" max-wait="1"/>
  <required><face id="f" overshoot="0.3" start="w:end"><lexeme lexeme="OPEN_MOUTH"/><facs au="12" side="LEFT"/></face></required>
  <faceShift id="n"/><head id="h" lexeme="SHAKE" repetition="2"/><gazeShift id="g" target="UP" influence="WHOLE" end="h:stroke:1"/>
  <speech id="s"><text>a <sync id="m"/></text><description priority="1" type="application/ssml+xml"><speak>b<break/><mark name="m"/></speak></description></speech>
  <constraint><synchronize><sync ref="h:start+1"/><sync ref="s:m"/></synchronize><synchronize><sync ref="h:end"/><sync ref="9"/></synchronize>
  <before ref="f:end"><sync ref="w:start"/></before></constraint></bml>`;

export const xmlSeeds = [
  ...examples,
  STANDARD,
  ...randomMotions(40).map((motion, index) => sigml(sign(manual(motion, FLAGS[index % FLAGS.length])))),
  ...['fromstart', 'tofroto', 'swap'].map((kind) =>
    sign(manual(repeated(`repetition="${kind}" repetition_baseshift="d"`, `<tgt_motion>${UP}${MEETING}</tgt_motion>`), 'both_hands', SPLIT))),
  sign(`${TIERS}<sign_manual>${manual(`<split_motion>${UP}<fingerplay/></split_motion>`, '', SPLIT)}${manual('', 'holdover')}</sign_manual>`, 'duration="1"'),
  Buffer.from(`\ufeff${examples[0]}`, 'utf16le'),
  Buffer.from(`<?xml version="1.0" encoding="windows-1252"?><!DOCTYPE sigml SYSTEM "s.dtd">${sign(manual(''), 'gloss="É&#233;"')}`, 'latin1'),
  '<s:sigml xmlns:s="urn:s" s:a="b">text<![CDATA[<]]><hns_sign gloss="A"/></s:sigml>',
];

/** Every name that the readers' sources know, as an element, an attribute and a value. */
export const xmlWords = [...filesIn('bml/sigml', /\.c$/), ...filesIn('bml/bml10', /\.c$/)].flatMap((source) => [...source.matchAll(/[" ](\w{2,24})(?=[" ])/g)])
  .filter(({ input, index }) => /^\s*[{"]/.test(input.slice(input.lastIndexOf('\n', index) + 1)))
  .flatMap(([, name]) => [name, `<${name}/>`, ` ${name}="true"`]);
