-- Uses every part of the simulation at once, so that one hash can speak for all of it. Each part
-- has a room of its own. `./dev hashes` and `./dev cross` play it.
local arithmetic = require "arithmetic"
local bodies = require "bodies"
local motions = require "motions"
local quarry = require "quarry"

game.title = "Everything"
game.categories = { "wall", "junk", "bullet", "boid", "hero" }
game.inputs = { move = { stick = "left" }, jump = { button = "space" } }

local DRIVES = {
  { kind = "platformer", jump = "jump" },
  { kind = "top_down", speed = 250 },
  { kind = "thrust" },
  { kind = "toward_pointer" },
}

function game.start()
  state.digest, state.counts = 0, {}
  match:after(10, "report")
  match:every(0.05, "calculate")
  game.build()
end

function game.build()
  scene.gravity = { 0, -600 }
  bodies.build_heap(0)
  bodies.build_machines(1000)
  bodies.build_stack(2000)
  motions.build_flock(3000)
  motions.build_dancers(0)
  quarry.build(-1000)
  match:every(0.4, "shoot")
  match:every(0.1, "look")
end

function game.join(player)
  local drive = DRIVES[#match:players() % #DRIVES + 1]
  local hero = scene:add {
    x = math.random(100, 700), y = 500,
    body = {
      rect = { 20, 30 }, category = "hero", affected_by_gravity = drive.kind == "platformer",
    },
  }
  player:drive(hero, drive)
end

function game.update()
  if match.tick % 45 == 0 then
    for _, player in ipairs(match:players()) do
      player.pointer = { math.random(800), math.random(600) }
    end
  elseif match.tick == 2000 then
    match:present({ enter = "join" }, "build_again")
  end
end

-- Names the kinds of event that have been common.
function game.report()
  local common = {}
  for kind, count in pairs(state.counts) do
    if count >= 5 then common[#common + 1] = kind end
  end
  print(table.concat(common, " "))
end

function game.build_again()
  scene.physics_speed = 1.25
  match:every(0.05, "calculate")
  game.build()
end

game.calculate = arithmetic.calculate
game.shoot = bodies.shoot
game.look = bodies.look
game.touch = bodies.touch
game.sway = motions.sway
game.dig = quarry.dig
