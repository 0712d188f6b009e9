---@meta
-- Cameras, edges and false depth: see docs/camera.md.
-- luacheck: ignore 212 241

---@alias ScaleMode "fit"|"fill"|"stretch"|"resize"
---@alias Corner "top_left"|"top_right"|"bottom_left"|"bottom_right"
---@alias Edge "left"|"right"|"top"|"bottom"|"all"|Corner

---@class StackOptions
---@field offset? number|Vector Between one child and the next, at the edge of the screen.
---@field fade_near? Node|Node[]
---@field opaque_distance? number

---@class Camera
---@field x? number The middle of the view.
---@field y? number
---@field target? Node
---@field offset? Vector
---@field smoothing? number Seconds.
---@field bounds? number[]|false x, y, width and height.
---@field zoom? number
local Camera = {}

---@param x number
---@param y number
---@param seconds? number
function Camera:move_to(x, y, seconds) end

---@param zoom number
---@param seconds? number
function Camera:zoom_to(zoom, seconds) end

---@param points number
---@param seconds? number
function Camera:shake(points, seconds) end

function Camera:cut() end

---@return number x, number y, number width, number height
function Camera:view() end

---@class Node
---@field camera Camera Only the scene has it: the defaults for every player.
---@field stack? number|StackOptions
---@field edge? Edge

---@class Player
---@field camera Camera
local Player = {}

---@param node? Node
---@param fields? Camera
function Player:follow(node, fields) end

---@class NodeFields
---@field stack? number|StackOptions
---@field edge? Edge
