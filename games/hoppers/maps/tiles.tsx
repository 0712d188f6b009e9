<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="48" tileheight="48" tilecount="20" columns="4">
 <image source="tiles.svg" width="192" height="240"/>
 <tile id="3">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,48 48,0 48,48"/></object></objectgroup>
 </tile>
 <tile id="4">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 48,48 0,48"/></object></objectgroup>
 </tile>
 <tile id="7">
  <objectgroup><object id="1" x="0" y="0" width="48" height="14"/></objectgroup>
 </tile>
 <tile id="12">
  <animation>
   <frame tileid="12" duration="180"/>
   <frame tileid="13" duration="180"/>
   <frame tileid="14" duration="180"/>
   <frame tileid="15" duration="180"/>
  </animation>
 </tile>
</tileset>
