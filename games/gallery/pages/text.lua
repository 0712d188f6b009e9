-- Text is UTF-8. A node's width wraps it.

local kit = require "kit"

local STORY = "A juggler keeps three things in the air, and never looks at her hands. "
  .. "She watches the top of each arc."
local GREETINGS = { "Grüße, señor Ångström", "Καλημέρα κόσμε", "Привет, мир", "♠ ♥ ♦ ♣  ★ ♪ ☂ → ∞" }
local WIDE, NARROW = 260, 180

---@type Page
local page = { title = "Text", hint = "Tap to change the columns' width, and watch them wrap." }

function page.build()
  kit.backdrop()
  for i, align in ipairs { "left", "center", "right" } do
    kit.cell('align = "' .. align .. '"', i, 3):add {
      name = "column", text = STORY, width = WIDE, align = align, font_size = 16, color = kit.WHITE,
    }
  end

  local sizes, scripts = kit.cell("font_size and bold", 4, 3), kit.cell("UTF-8", 5, 3)
  for i, greeting in ipairs(GREETINGS) do
    local y = 80 - 32 * i
    sizes:add { text = "Juggler", y = y + 4, font_size = 5 + 7 * i, bold = i % 2 == 0 }
    scripts:add { text = greeting, y = y, font_size = 20, color = kit.accent(i) }
  end

  kit.cell("outlined, turned and scaled", 6, 3):add {
    text = "Hooray!", font_size = 44, bold = true, color = kit.GOLD, rotation = -0.2,
    outline = 3, outline_color = kit.INK,
  }:run(kit.sway({ rotation = 0.2, scale = 1.2 }, { rotation = -0.2, scale = 1 }, 1.2))
end

function page.tap()
  scene.data.narrow = not scene.data.narrow
  local resize = action.tween({ width = scene.data.narrow and NARROW or WIDE }, 0.4)
  for _, column in ipairs(scene:find_all("column")) do
    column:run(resize, { key = "resize" })
  end
end

return page
