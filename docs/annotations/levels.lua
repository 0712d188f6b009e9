---@meta
-- Maps in a match: see docs/levels.md.
-- luacheck: ignore 212 241

---@class Tile
---@field id? integer In its tileset.
---@field tileset? string
---@field class? string
---@field properties? table<string, any>
---@field flip_x? boolean
---@field flip_y? boolean
---@field flip_diagonal? boolean
---@field turn_120? boolean Only on hexagonal maps.

---@alias TileChoice Tile|string|integer|false|nil

---@class MapObject
---@field id integer
---@field name string
---@field class string
---@field properties table<string, any>
---@field x number Of its centre, in the scene.
---@field y number
---@field width number
---@field height number
---@field rotation number
---@field hidden boolean
---@field layer Node
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"text"|"tile"
---@field points? number[] x1, y1, x2, y2 and so on, in the scene.
---@field text? string
---@field tile? Tile

---@class MapGrid
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field infinite boolean
---@field first_column integer
---@field first_row integer
---@field columns integer
---@field rows integer
---@field tile_width integer
---@field tile_height integer

---@class Node
---@field class string Of a map or a layer. Read only.
---@field properties table<string, any> Of a map or a layer. Read only.
---@field grid MapGrid Of a map or a layer. Read only.
local Node = {}

---@param name string The file's, without folders or extension.
---@param fields? table Any fields of a node, and `solid`.
---@return Node map
function Node:load_map(name, fields) end

---@param name string
---@return Node
function Node:layer(name) end

---@param class? string
---@return MapObject[]
function Node:objects(class) end

---@param object MapObject|integer
function Node:remove_object(object) end

---@param x number
---@param y number
---@return integer column
---@return integer row
function Node:cell_at(x, y) end

---@param column integer
---@param row integer
---@return number x
---@return number y
function Node:cell_center(column, row) end

---@param column integer
---@param row integer
---@return Tile?
function Node:tile(column, row) end

---@param x number
---@param y number
---@return Tile?
function Node:tile_at(x, y) end

---@param column integer
---@param row integer
---@param tile TileChoice
function Node:set_tile(column, row, tile) end

---@param x number
---@param y number
---@param tile TileChoice
function Node:set_tile_at(x, y, tile) end
