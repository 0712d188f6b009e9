-- Particles, and the sounds that go with them.

local SHRINK = { { 0.5, 1 }, { 1, 0 } }

local DUST = {
  texture = "dot", total = 6, lifetime = 0.35, angle = math.pi / 2, angle_range = 3, speed = 70,
  position_range = { 16, 0 }, scale = 0.6, scale_sequence = SHRINK, alpha = 0.8,
}

local CRUMBS = {
  texture = "dot", total = 12, lifetime = 0.45, angle_range = 2 * math.pi, speed = 150,
  speed_range = 100, acceleration = { 0, -300 }, scale = 0.45, scale_sequence = SHRINK,
  color = "#ff9b30",
}

local SPLASH = {
  texture = "dot", total = 30, lifetime = 0.7, angle = math.pi / 2, angle_range = 1, speed = 380,
  speed_range = 240, acceleration = { 0, -1100 }, scale = 0.6, scale_range = 0.5,
  scale_sequence = SHRINK, color = "#dff6ff", z = 6,
}

local CONFETTI = {
  size = { 9, 5 }, total = 90, lifetime = 2, angle = math.pi / 2, angle_range = 1.6, speed = 560,
  speed_range = 400, damping = 2, acceleration = { 0, -300 }, rotation_speed_range = 20,
  scale_sequence = SHRINK, color = "#ffb090", color_range = { 0.6, 1, 1 }, z = 6,
}

local effects = {}

---@param node Node
function effects.dust(node) node:burst(DUST) end

---@param player Player
function effects.crumbs(player)
  player.data.hopper:burst(CRUMBS)
  player:play("munch")
end

---The node is about to be moved away, so the splash is given a node of its own.
---@param node Node
function effects.splash(node)
  local spot = scene:add { x = node.x, y = node.y + 20 }
  spot:burst(SPLASH)
  spot:play("splash")
  spot:run(action.sequence { action.wait(1), action.remove() })
end

---@param node Node
function effects.confetti(node)
  node:burst(CONFETTI)
  node:play("fanfare")
end

return effects
