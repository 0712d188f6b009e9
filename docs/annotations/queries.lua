---@meta
-- Rays and queries: see docs/queries.md.
-- luacheck: ignore 212 241

---@class QueryOptions
---@field category? string|string[] Only bodies with one of these.
---@field except? string|string[] No bodies with one of these.
---@field ignore? Node
---@field seen_by? Player Bodies are taken where this player saw them. Needs `game.rewind`.

---@class RayOptions: QueryOptions
---@field all? boolean Gives one list of hits, from the nearest on.

---@class RayHit
---@field node Node
---@field x number
---@field y number
---@field normal_x number
---@field normal_y number
---@field distance number

---@class Node
local Node = {}

---@param other Node
---@return boolean
function Node:intersects(other) end

---Only the scene has this.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? RayOptions
---@return Node|RayHit[]|nil nearest With `all`, the list of hits.
---@return RayHit? hit
function Node:ray(x1, y1, x2, y2, options) end

---Only the scene has this.
---@param x number
---@param y number
---@param options? QueryOptions
---@return Node[]
function Node:at(x, y, options) end

---Only the scene has this.
---@param x number The left side.
---@param y number The bottom.
---@param width number
---@param height number
---@param options? QueryOptions
---@return Node[]
function Node:within(x, y, width, height, options) end

---Only the scene has this.
---@param x number
---@param y number
---@param radius number
---@param options? QueryOptions
---@return Node[]
function Node:near(x, y, radius, options) end
