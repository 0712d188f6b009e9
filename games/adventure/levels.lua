-- A level is a Tiled map in `maps`. Its tiles are the ground and the walls, and its objects, by
-- class, are everything else:
--
--   start      Where a hero begins; one for each seat.
--   cave       Goblins come from it until it is destroyed.
--   exit, lair Where the way on opens, or the boss appears, once no cave is left.
--   door       A blast door, in a gap that is two tiles wide and two deep.
--   switch     Stops the door that its property `door` names.
--   tree       Its property `crown` may be "autumn".
--   torch      A flame and its light.
--   ornament   A picture on the ground, named by its property `texture`.
--   view       Where the camera starts when the map is behind the title or the end.
--
-- The map's own properties are its `title`, its `music` and, if wanted, an emitter for its `air`.

local caves = require "caves"
local doors = require "doors"
local hud = require "hud"
local minimap = require "minimap"
local scenery = require "scenery"

local MAPS = { "greenwood", "depths" }
local TRANSITION = { kind = "fade", duration = 1.4, color = "#120c1c" }

local levels = { COUNT = #MAPS }

---What this game keeps in `state.level`.
---@class Level
---@field number integer
---@field name string
---@field caves Node[] Those in ruins too.
---@field lair Pair? Only the last level has one.
---@field exit Node? Once it is open.

---Fades to a level, which `game.level` builds.
---@param number integer
---@param enter string The handler that brings each player in.
function levels.present(number, enter)
  match:present({ transition = TRANSITION, enter = enter }, "level", number)
end

---@param number integer
function levels.build(number)
  local map = scenery.load(MAPS[number])
  local lair = map:objects("lair")[1]
  state.map = map
  state.level = {
    number = number, name = map.properties.title, caves = {},
    lair = lair and { x = lair.x, y = lair.y },
  }
  hud.build()
  minimap.build(MAPS[number])
  doors.build(map)
  caves.build(map)
  hud.announce(state.level.name, "Level " .. number .. " of " .. levels.COUNT)
  match.music = { name = map.properties.music, volume = 0.5, fade = 2 }
end

---@param seat integer From 1 to 4.
---@return number x
---@return number y
function levels.start_point(seat)
  local start = state.map:objects("start")[seat]
  return start.x, start.y
end

levels.watch = scenery.fade_near
levels.set_goal = hud.set_goal

---@return Node? # The way to the next level, if it is open.
function levels.exit() return state.level.exit end

function levels.open_exit()
  if state.level.exit then return end
  local place = state.map:objects("exit")[1]
  local exit = scene:add {
    name = "exit", x = place.x, y = place.y, z = 2, scale = 0,
    body = {
      circle = 36, dynamic = false, category = "exit", collides = {},
      contacts = { hero = "enter_exit" },
    },
  }
  exit:add { texture = "glow", scale = 2.5, blend = "add", color = "#8a6cff", color_blend = 1 }
  exit:add { texture = "portal" }:run(action.forever(action.rotate_by(-2 * math.pi, 3)))
  exit:add { emitter = "portal_motes" }
  exit:run(action.scale_to(1, 0.8, { ease = "out_back" }))
  state.level.exit = exit

  scene:play("portal")
  minimap.mark(exit, "portal")
  hud.set_goal("Enter the portal")
  hud.announce("The way is open", "A portal waits in the north")
end

---The first hero to arrive takes the whole party along.
---@param exit Node
function game.enter_exit(exit)
  if exit.data.entered then return end
  exit.data.entered = true
  scene:play("portal")
  game.level_done()
end

return levels
