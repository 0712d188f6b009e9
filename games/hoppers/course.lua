-- The course is maps/meadow.tmx. Its tiles bring the ground, slopes and one-way ledges by
-- themselves. Each object in its layer "Things" is built by the function named after its class.

local bridge = require "bridge"
local effects = require "effects"

local GRAVITY = 1800
local CRATE_SIZE = 44
local GATE_HEIGHT = 192
local PLATFORM_REST = 0.7 -- Seconds at each end.

local BOB = action.forever(action.sequence {
  action.move_by(0, 6, 0.7, { ease = "in_out" }),
  action.move_by(0, -6, 0.7, { ease = "in_out" }),
})

local course = {}

---@type table<string, fun(layer: Node, object: table)>
local builders = { bridge = bridge.add }

function builders.start(_, object) state.start = { x = object.x, y = object.y } end

function builders.gate(layer, object)
  state.gate = layer:add {
    name = "gate", texture = "gate", x = object.x, y = object.y + GATE_HEIGHT / 2, z = -1,
    body = { rect = { 18, GATE_HEIGHT }, dynamic = false, category = "ground" },
  }
end

---A flag's body reaches far above its picture, so that nobody can jump over it.
local function add_flag(layer, object)
  return layer:add {
    name = object.class, texture = object.class, anchor = { 0.12, 0 }, x = object.x, y = object.y,
    body = { rect = { 8, 600 }, center = { 0, 300 }, dynamic = false, category = object.class },
  }
end

builders.checkpoint = add_flag

function builders.flag(layer, object) state.flag = add_flag(layer, object) end

function builders.carrot(layer, object)
  local carrot = layer:add {
    name = "carrot", x = object.x, y = object.y, data = { eaten_by = {} },
    body = { circle = 16, dynamic = false, category = "carrot" },
  }
  carrot:add { texture = "carrot" }:run(BOB)
end

function builders.crate(layer, object)
  local x, y = object.x, object.y + CRATE_SIZE / 2
  layer:add {
    name = "crate", texture = "crate", x = x, y = y, data = { home_x = x, home_y = y },
    body = {
      rect = { CRATE_SIZE, CRATE_SIZE }, density = 0.3, friction = 0.6, category = "crate",
      collides = { "ground", "crate", "hopper" }, contacts = { water = "sink_crate" },
    },
  }
end

---A platform shuttles between the ends of a line. It is one-way, so it cannot crush anyone.
function builders.platform(layer, object)
  local x1, y1, x2, y2 = table.unpack(object.points)
  local seconds = object.properties.seconds
  local platform = layer:add {
    name = "platform", texture = "platform", anchor = { 0.5, 0.75 }, x = x1, y = y1,
    body = { rect = { 118, 20 }, dynamic = false, one_way = true, category = "ground" },
  }
  platform:run(action.forever(action.sequence {
    action.move_to(x2, y2, seconds, { delay = PLATFORM_REST }),
    action.move_to(x1, y1, seconds, { delay = PLATFORM_REST }),
  }))
end

local function add_backdrop()
  scene:add { parallax = { tiles = { "sky" }, factor = 0 }, z = -14 }
  scene:add { parallax = { tiles = { "mountains" }, factor = 0.1 }, y = -100, z = -13 }
  scene:add {
    parallax = { tiles = { "clouds" }, factor = 0.15 }, scroll = { -8, 0 }, y = 280, z = -12,
  }
  scene:add { parallax = { tiles = { "hills" }, factor = 0.3 }, y = -160, z = -11 }
end

function course.build()
  scene.gravity = { 0, -GRAVITY }
  add_backdrop()
  local map = scene:load_map("meadow")
  scene.camera.bounds = { map:frame() }
  map:layer("Scenery").z = -2 -- The gate sinks between this and the ground.
  map:layer("Water").z = 5
  local things = map:layer("Things")
  for _, object in ipairs(things:objects()) do
    local build = assert(builders[object.class], "no builder for the class " .. object.class)
    build(things, object)
  end
end

function course.open_gate()
  state.gate.body = nil
  state.gate:run(action.sequence { action.move_by(0, -GATE_HEIGHT, 0.15), action.remove() })
end

---Each player can eat each carrot once, so the leader leaves plenty for the rest.
---@param carrot Node
---@param player Player
---@return boolean picked False if they have had this one already.
function course.pick_carrot(carrot, player)
  if carrot.data.eaten_by[player] then return false end
  carrot.data.eaten_by[player] = true
  carrot:hide_from(player)
  effects.crumbs(player)
  return true
end

---The cliff cannot be climbed without a crate, so none is ever lost.
---@param crate Node
function course.sink_crate(crate)
  effects.splash(crate)
  crate:teleport(crate.data.home_x, crate.data.home_y + 3 * CRATE_SIZE)
  crate.rotation, crate.body.vx, crate.body.vy, crate.body.spin = 0, 0, 0, 0
end

return course
