-- Uses all that a server can tell a client. A player's name chooses the part, so seeds stay short.

game.size = { 64, 48 }
game.scale_mode = "resize"
game.max_players = 3
game.pointer = true
game.inputs = { move = { stick = "left" }, jump = { button = "space" } }

---@type table<string, fun(player: Player, hero: Node)>
local parts = {}

function parts.sprites(_, hero)
  hero:run(action.tween({ x = 50, rotation = 2, scale = 2, alpha = 0.5 }, 0.2))
  hero:add { texture = "tiles", blend = "add", flip_x = true, color = "#ff8000" }
    :run(action.animate({ "dot", "tiles" }, 0.05))
  scene:add { x = 9, y = 9, width = 5, height = 5, z = 2 }
    :run(action.sequence { action.wait(0.05), action.remove() })
end

function parts.shapes(_, hero)
  hero:add { shape = { rect = { 20, 9 }, corner_radius = 3, fill = "#203050", stroke_width = 2 } }
  hero:add { shape = { ellipse = { 9, 5 } } }
  hero:add { shape = { polygon = { 0, 0, 9, 9, 9, 0, 0, 9 } } }
  hero:add { shape = { path = { 0, 0, 6, 8, 12, 0 }, stroke_width = 3, join = "round",
    cap = "round" } }
end

function parts.text(_, hero)
  hero:add { text = "Añ b\nc", font_size = 9, width = 12, outline = 1, align = "right" }
end

function parts.widgets(player)
  scene.on_tap = "note"
  player.hud:add { x = 32, y = 40, width = 60, height = 12, button = "Go", on_tap = "note" }
  player.hud:add { x = 32, y = 24, width = 60, height = 12,
    slider = { min = 8, max = 64, step = 1, knob = "dot", on_change = "note" } }
  player.hud:add { x = 32, y = 8, width = 60, height = 12,
    text_field = { placeholder = "?", value = "é", max_length = 9, on_submit = "note" } }
end

function parts.particles(_, hero)
  hero.emitter = { texture = "dot", birth_rate = 40, lifetime = 0.3, speed = 20, angle_range = 3,
    damping = 1, acceleration = { 0, -9 }, scale_sequence = { { 0, 0.2 }, { 1, 1 } },
    color_sequence = { { 0, "#ffffa0" }, { 1, "#ff3000" } } }
  hero:burst { file = "spark", scale = 2 }
  hero:burst { total = 3, speed = 15, alpha_speed = -1 }
end

function parts.camera(player, hero)
  player:follow(hero, { offset = { 0, 6 } })
  scene.camera = { bounds = { 0, 0, 400, 200 }, smoothing = 0.2 }
  player.camera:zoom_to(1.5, 0.2)
  player.camera:shake(2, 0.4)
  player.hud:add { texture = "dot", x = 60, y = 44, edge = "top_right" }
  scene:add { parallax = { tiles = { "tiles", "" }, factor = 0.5 }, scroll = { -20, 4 }, z = -1 }
  local tree = scene:add { x = 30, y = 20,
    stack = { offset = 4, fade_near = { hero }, opaque_distance = 15 } }
  tree:add { texture = "dot" }
  tree:add { texture = "dot" }
end

function parts.filters(_, hero)
  hero.filter = { "sepia", { kind = "glow", radius = 1, color = "#ff40c0" } }
  hero:add { texture = "tiles", filter = { { kind = "shadow", radius = 1 }, "bloom" } }
end

function parts.transition()
  match:after(0.05, "change_scene")
end

function parts.sound(player, hero)
  hero:play("beep", { volume = 0.5 })
  player:play("beep")
  match.music = { name = "beep", volume = 0.4, fade = 1 }
end

function parts.map()
  local map = scene:load_map("level")
  map:layer("Ground"):set_tile_at(4, 12, 1)
  for _, gem in ipairs(map:objects("gem")) do
    map:remove_object(gem)
  end
end

function parts.platformer(player, hero)
  scene.gravity = { 0, -300 }
  scene:add { body = { chain = { 0, 48, 0, 4, 40, 4, 64, 14 } } }
  scene:add { x = 40, y = 20, body = { circle = 3, dynamic = false } }
  local lift = scene:add { x = 20, y = 18, body = { rect = { 20, 2 }, dynamic = false } }
  lift.body.one_way = true
  lift:run(action.tween({ x = 40 }, 2))
  hero.body = { rect = { 6, 8 } }
  player:drive(hero, { kind = "platformer", jump = "jump", jump_height = 11 })
end

function parts.ball(player, hero)
  scene:add { x = 30, y = 20, body = { polygon = { 0, 0, 9, 0, 4, 9 }, dynamic = false } }
  hero.body = { circle = 4 }
  player:drive(hero, { kind = "top_down", speed = 30 })
end

function parts.walker(player, hero)
  player:drive(hero, { kind = "top_down", speed = 30 })
end

function game.join(player)
  local hero = scene:add { texture = "dot", x = 20, y = 24 }
  hero.data.items = { 1, 2.5, true, { name = player.name } }
  if parts[player.name] then
    parts[player.name](player, hero)
  end
end

function game.bot() end

function game.note(_, player)
  state.notes = (state.notes or 0) + 1
  state.last = player.name
end

function game.change_scene()
  match:present({ transition = { kind = "push", direction = "up", duration = 0.3 } }, "fill_scene")
end

function game.fill_scene()
  scene:add { texture = "tiles", x = 30, y = 20 }
end
