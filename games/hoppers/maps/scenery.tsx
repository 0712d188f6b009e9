<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="scenery" tilewidth="190" tileheight="210" tilecount="4" columns="0" objectalignment="bottom">
 <tile id="0"><image source="tree.svg" width="160" height="210"/></tile>
 <tile id="1"><image source="bush.svg" width="96" height="44"/></tile>
 <tile id="2"><image source="burrow.svg" width="190" height="110"/></tile>
 <tile id="3"><image source="sign.svg" width="48" height="56"/></tile>
</tileset>
