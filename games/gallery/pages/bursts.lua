-- A burst is an event: those who are there see it once, and nothing of it is kept.

local kit = require "kit"

local EXHAUST = {
  texture = "spark", blend = "add", birth_rate = 140, lifetime = 0.4, color = kit.GOLD,
  scale = 0.4, scale_speed = -0.8, angle_range = 2 * math.pi, speed = 20,
}
local GLITTER = {
  texture = "star", blend = "add", total = 24, lifetime = 1.2, angle_range = 2 * math.pi,
  speed = 140, speed_range = 160, damping = 2,
  scale_sequence = { { 0, 0 }, { 0.3, 0.7 }, { 1, 0 } },
}

---@type Page
local page = { title = "Bursts", hint = "Tap the sky to send up a firework." }

function page.build()
  kit.backdrop()
  scene:add {
    parallax = { "trees" }, y = 25, z = 1, width = 480, height = 175,
    color = "#282a58", color_blend = 1,
  }
  game.launch_rocket()
  match:every(1.5, "launch_rocket")
end

function page.tap(x, y)
  scene:add { x = (x + kit.WIDTH / 2) / 2, y = 50, emitter = EXHAUST }:run(action.sequence {
    action.move_to(x, y, 0.5, { ease = "out" }), action.call("explode"), action.remove(),
  })
end

function game.launch_rocket()
  page.tap(math.random(150, 810), math.random(280, 390))
end

---@param rocket Node
function game.explode(rocket)
  rocket:burst { file = "firework", color = kit.accent(math.random(5)) }
  rocket:burst(GLITTER)
  rocket:play("pop", { volume = 0.4 })
end

return page
