<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="48" tileheight="48" tilecount="6" columns="6">
 <image source="tiles.png" width="288" height="48"/>
 <tile id="4" type="hedge"/>
 <tile id="5" type="rock"/>
</tileset>
