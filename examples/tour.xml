<?xml version="1.0" encoding="UTF-8"?>
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="tour">
  <speech id="line">
    <text>Welcome! The lift is <sync id="there"/> over there. I shall <sync id="wait"/> wait here.</text>
  </speech>
  <gesture id="hello" lexeme="WAVE" stroke="line:start"/>
  <faceLexeme id="smile" lexeme="RAISE_MOUTH_CORNERS" start="0" end="line:there"/>
  <gaze id="look" target="LEFT" influence="SHOULDER" ready="line:there-0.2"/>
  <pointing id="show" target="LEFT" stroke="line:there"/>
  <posture id="sit" start="line:wait" end="line:end+4">
    <stance type="SITTING"/>
    <pose part="ARMS" lexeme="ARMS_CROSSED"/>
  </posture>
</bml>
