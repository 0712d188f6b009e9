---@meta
-- Juggler's Lua interface, for the Lua language server. docs/rules.md explains it.
-- luacheck: ignore 121 122 212 241

---@alias Color string "#rrggbb"
---@alias HandlerName string The name of a function of `game`.
---@alias Vector Pair|[number, number]|{ x: number, y: number }
---@alias Parallax string[]|{ tiles: string[], repeats?: "x"|"y"|"both", factor?: number|Vector }
---@alias Blend "alpha"|"add"|"multiply"|"replace"
---@alias Easing "linear"|"in"|"out"|"in_out"|"out_in"
---| "in_back"
---| "out_back"
---| "in_out_back"
---| "out_in_back"
---| "in_elastic"
---| "out_elastic"
---| "in_out_elastic"
---| "out_in_elastic"
---| "in_bounce"
---| "out_bounce"
---| "in_out_bounce"
---| "out_in_bounce"

---A copy, which can also be read as [1] and [2].
---@class Pair
---@field x number
---@field y number

---@class Game
---@field title? string
---@field size? [integer, integer]
---@field max_players? integer
---@field tick_rate? integer
---@field scale_mode? ScaleMode
---@field snapshot_rate? integer
---@field rewind? number Seconds of the past that queries with `seen_by` can reach.
---@field pointer? boolean
---@field categories? string[]
---@field inputs? table<string, { stick: "left"|"right" }|{ button: string|string[] }>
---@field start? fun()
---@field join? fun(player: Player)
---@field leave? fun(player: Player)
---@field bot? fun(player: Player)
---@field update? fun(dt: number)
---@field after_actions? fun()
---@field after_physics? fun()
---@field engine_reloaded? fun() Runs once a running match has taken up changed files.
---@field [string] function
game = {}

---All that changes, other than what is in a node's or a player's `data`.
---@type table<any, any>
state = {}

---@class Node
---@field id integer
---@field alive boolean
---@field name string?
---@field data table<any, any>
---@field parent Node?
---@field x number
---@field y number
---@field z number
---@field rotation number Radians, counter-clockwise.
---@field scale number
---@field scale_x number
---@field scale_y number
---@field anchor Vector
---@field texture string?
---@field width number
---@field height number
---@field alpha number
---@field color Color
---@field color_blend number
---@field blend Blend
---@field hidden boolean
---@field text string|number|nil
---@field font_size number
---@field align "center"|"left"|"right"
---@field bold boolean
---@field font string?
---@field vertical_align "center"|"top"|"bottom"
---@field line_spacing number
---@field outline number
---@field outline_color Color
---@field shape Figure?
---@field flip_x boolean
---@field flip_y boolean
---@field emitter (string|Emitter)?
---@field parallax Parallax?
---@field filter Filter?
---@field scroll Vector Points a second.
---@field time_scale number
---@field paused boolean
---@field body Body|BodyFields|nil
---@field hud Node On the scene only.
---@field gravity Vector On the scene only.
---@field physics_speed number On the scene only.
local Node = {}

---@param fields? NodeFields
---@return Node
function Node:add(fields) end

function Node:remove() end

---Copies the node and all below it, then assigns these fields to the copy.
---@param fields? NodeFields
---@return Node
function Node:clone(fields) end

---A move that clients do not smooth.
---@param x number
---@param y number
function Node:teleport(x, y) end

---@return Node[]
function Node:children() end

---@param name string
---@return Node?
function Node:find(name) end

---@param name string
---@return Node[]
function Node:find_all(name) end

---@return number x, number y, number width, number height
function Node:frame() end

---@return number x, number y, number width, number height
function Node:accumulated_frame() end

---@param other Node
---@return number x, number y, number width, number height
function Node:bounds_in(other) end

---@param x number In the parent's space.
---@param y number
---@return boolean
function Node:contains(x, y) end

---@param x number
---@param y number
---@param other Node
---@return number x, number y
function Node:convert(x, y, other) end

---@param what Action
---@param options? { key?: string, juggler?: string|Juggler }
---@return Handle
function Node:run(what, options) end

---@param key? string Without it, all of the node's actions stop.
function Node:cancel(key) end

---@class NodeFields
---@field name? string
---@field data? table<any, any>
---@field parent? Node
---@field x? number
---@field y? number
---@field z? number
---@field rotation? number
---@field scale? number
---@field scale_x? number
---@field scale_y? number
---@field anchor? Vector
---@field texture? string
---@field width? number
---@field height? number
---@field alpha? number
---@field color? Color
---@field color_blend? number
---@field blend? Blend
---@field hidden? boolean
---@field text? string|number
---@field font_size? number
---@field align? "center"|"left"|"right"
---@field bold? boolean
---@field font? string
---@field vertical_align? "center"|"top"|"bottom"
---@field line_spacing? number
---@field outline? number
---@field outline_color? Color
---@field shape? Figure
---@field flip_x? boolean
---@field flip_y? boolean
---@field emitter? string|Emitter
---@field parallax? Parallax
---@field filter? Filter
---@field scroll? Vector
---@field time_scale? number
---@field paused? boolean
---@field body? BodyFields

---@type Node
scene = Node

---@class Shape
---@field circle? number The radius.
---@field rect? Vector
---@field center? Vector
---@field polygon? number[] x1, y1, x2, y2, ...
---@field edge? number[]
---@field chain? number[]
---@field loop? number[]

---@class Shapes: Shape
---@field shapes? Shape[]

---@class BodyFields: Shapes
---@field dynamic? boolean
---@field affected_by_gravity? boolean
---@field allows_rotation? boolean
---@field precise? boolean
---@field allows_sleep? boolean
---@field density? number
---@field mass? number
---@field friction? number
---@field restitution? number
---@field linear_damping? number
---@field angular_damping? number
---@field max_speed? number
---@field one_way? boolean|Vector
---@field category? string|string[]
---@field collides? string|string[]
---@field contacts? table<string, HandlerName>
---@field separations? table<string, HandlerName>
---@field vx? number
---@field vy? number
---@field spin? number

---@class Body: Shapes
---@field dynamic boolean
---@field affected_by_gravity boolean
---@field allows_rotation boolean
---@field precise boolean
---@field allows_sleep boolean
---@field sleeping boolean Read only.
---@field density number
---@field mass number
---@field area number
---@field friction number
---@field restitution number
---@field linear_damping number
---@field angular_damping number
---@field max_speed number?
---@field category string|string[]|nil
---@field collides string|string[]|nil The categories that push this body; nil for all.
---@field contacts table<string, HandlerName>? Called with (node, other, hit).
---@field separations table<string, HandlerName>?
---@field vx number
---@field vy number
---@field spin number
local Body = {}

---Lasts one tick.
---@param x number
---@param y number
---@param at_x? number In scene space.
---@param at_y? number
function Body:force(x, y, at_x, at_y) end

---@param x number
---@param y number
---@param at_x? number In scene space.
---@param at_y? number
function Body:impulse(x, y, at_x, at_y) end

---@param amount number
function Body:torque(amount) end

---@param amount number
function Body:angular_impulse(amount) end

---@class Hit
---@field x number
---@field y number
---@field normal_x number Towards the node whose handler this is.
---@field normal_y number
---@field impulse number

---@class Player
---@field id integer
---@field alive boolean
---@field name string
---@field data table<any, any>
---@field is_bot boolean
---@field connected boolean
---@field input table<string, any> A Pair for each stick, and a boolean for each button.
---@field pointer Vector
---@field hud Node Sent to this player alone.
local Player = {}

---@param button string
---@return boolean
function Player:pressed(button) end

---@param button string
---@return boolean
function Player:released(button) end

---@param node? Node With none, the drive ends.
---@param options? TopDownDrive|ThrustDrive|PointerDrive|PlatformerDrive
function Player:drive(node, options) end

---@class Handle
---@field running boolean
local Handle = {}

function Handle:cancel() end

---@class Juggler
---@field name string
---@field speed number
---@field paused boolean
local Juggler = {}

function Juggler:clear() end

---@class Match
---@field tick integer
---@field time number
---@field scene HandlerName The handler that built the present scene.
match = {}

---@param seconds number
---@param handler HandlerName
---@param ... any
---@return Handle
function match:after(seconds, handler, ...) end

---@param seconds number
---@param handler HandlerName
---@param ... any
---@return Handle
function match:every(seconds, handler, ...) end

---@param name string
---@return Juggler
function match:juggler(name) end

---@return Player[] # In joining order.
function match:players() end

function match:finish() end

---@class Action
---@field seconds number
local Action = {}

---@return Action
function Action:clone() end

---@class ActionOptions
---@field delay? number
---@field ease? Easing

---@class Actions
action = {}

---@param fields table<string, number|Color|Vector>
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.tween(fields, seconds, options) end

---@param x number
---@param y number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.move_to(x, y, seconds, options) end

---@param x number
---@param y number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.move_by(x, y, seconds, options) end

---@param angle number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.rotate_to(angle, seconds, options) end

---@param angle number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.rotate_by(angle, seconds, options) end

---@param scale number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.scale_to(scale, seconds, options) end

---@param alpha number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.fade_to(alpha, seconds, options) end

---@param seconds number
---@param options? ActionOptions
---@return Action
function action.fade_in(seconds, options) end

---@param seconds number
---@param options? ActionOptions
---@return Action
function action.fade_out(seconds, options) end

---@param color Color
---@param blend number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.colorize(color, blend, seconds, options) end

---@param width number
---@param height number
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.resize(width, height, seconds, options) end

---@param points number[] x1, y1, x2, y2, ...
---@param seconds number
---@param options? ActionOptions
---@return Action
function action.follow(points, seconds, options) end

---@param textures string[]|string A list, or a sheet's tag: "walk" or "hero/walk".
---@param seconds_per_frame? number Left out, a tag's frames keep their own durations.
---@param options? { delay?: number, resize?: boolean, restore?: boolean }
---@return Action
---@overload fun(tag: string, options: table): Action
function action.animate(textures, seconds_per_frame, options) end

---@param seconds number
---@return Action
function action.wait(seconds) end

---@param parts Action[]
---@return Action
function action.sequence(parts) end

---@param parts Action[]
---@return Action
function action.group(parts) end

---@param count integer
---@param part Action
---@return Action
function action.times(count, part) end

---@param part Action
---@return Action
function action.forever(part) end

---@param part Action
---@return Action
function action.reversed(part) end

---Calls the handler with (node, ...).
---@param handler HandlerName
---@param ... any
---@return Action
function action.call(handler, ...) end

---Calls the handler on each tick with (node, elapsed).
---@param handler HandlerName
---@param seconds number
---@return Action
function action.custom(handler, seconds) end

---@return Action
function action.remove() end
