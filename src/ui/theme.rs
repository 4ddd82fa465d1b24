//! Colours and spacing. No meaning rests on telling red from green.

use eframe::egui::{self, Color32, Context, FontId, Frame, Margin, Stroke, TextStyle, Ui, vec2};

use crate::model::Severity;

pub const ROW_HEIGHT: f32 = 20.0;

pub struct Theme {
    pub panel: Color32,
    pub bar: Color32,
    pub gap: Color32,
    /// Behind text fields and lanes.
    pub inset: Color32,
    pub stripe: Color32,
    pub line: Color32,
    pub control: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    /// The playhead and the selection.
    pub accent: Color32,
    pub changed: Color32,
    pub error: Color32,
    pub success: Color32,
    /// For thin lines and marks, which need more contrast with the panel than states do.
    inks: [Color32; Self::INKS],
}

/// For states, after Okabe and Ito's palette for colour-blind readers.
const SERIES: [Color32; 12] = [
    hex(0x9AA6B8),
    hex(0x62B6EA),
    hex(0xEEB044),
    hex(0xD98FBB),
    hex(0x45BD9B),
    hex(0xEAE06B),
    hex(0x9392F2),
    hex(0xE88652),
    hex(0xA8DCE6),
    hex(0xB5CF7A),
    hex(0xE8C3A8),
    hex(0xC9A9F0),
];
pub const ON_SERIES: Color32 = hex(0x12151C);
/// Trails and outlines, over a game's own colours.
pub const ON_PICTURE: Color32 = hex(0x3FA9FF);

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Theme = Theme {
    panel: hex(0x1C1F27),
    bar: hex(0x15171D),
    gap: hex(0x0C0D11),
    inset: hex(0x121419),
    stripe: hex(0x262B36),
    line: hex(0x3A4151),
    control: hex(0x2C313D),
    text: hex(0xD5DAE4),
    strong: hex(0xFFFFFF),
    weak: hex(0x949DB0),
    accent: hex(0x5CB3FF),
    changed: hex(0xFFC457),
    error: hex(0xFF8E7A),
    success: hex(0x56D6B4),
    inks: [hex(0xFF8E5A), hex(0xE69BD6), hex(0x56D6B4), hex(0xF0E46B), hex(0xA5A4FF)],
};

const LIGHT: Theme = Theme {
    panel: hex(0xFBFBFD),
    bar: hex(0xE9ECF1),
    gap: hex(0xCCD1DB),
    inset: hex(0xF0F2F6),
    stripe: hex(0xE4E9F1),
    line: hex(0xC4CAD6),
    control: hex(0xD9DFE9),
    text: hex(0x1E232E),
    strong: hex(0x000000),
    weak: hex(0x555E71),
    accent: hex(0x0963C4),
    changed: hex(0x965400),
    error: hex(0xB82A14),
    success: hex(0x00705A),
    inks: [hex(0xCF4F0A), hex(0xA83A92), hex(0x007D62), hex(0x857400), hex(0x5552D6)],
};

pub fn of(ui: &Ui) -> &'static Theme {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn series(index: usize) -> Color32 {
    SERIES[index % SERIES.len()]
}

pub fn comparison_on_picture(index: usize) -> Color32 {
    DARK.comparison(index)
}

pub fn ink_on_picture(index: usize) -> Color32 {
    DARK.ink(index)
}

impl Theme {
    pub const INKS: usize = 5;

    pub fn ink(&self, index: usize) -> Color32 {
        self.inks[index % self.inks.len()]
    }

    /// Of a run that the head is compared with.
    pub fn comparison(&self, index: usize) -> Color32 {
        self.ink(index)
    }

    pub fn of_severity(&self, severity: Severity) -> Color32 {
        match severity {
            Severity::Hint => self.accent,
            Severity::Success => self.success,
            Severity::Warning => self.changed,
            Severity::Error => self.error,
        }
    }

    /// `color` as a faint wash over the panel.
    pub fn wash(&self, color: Color32) -> Color32 {
        self.panel.lerp_to_gamma(color, 0.16)
    }

    pub fn bar_frame(&self) -> Frame {
        Frame::new().fill(self.bar).inner_margin(Margin::symmetric(8, 4))
    }

    fn apply(&self, style: &mut egui::Style) {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, small_font()),
            (TextStyle::Heading, FontId::proportional(18.0)),
            (TextStyle::Monospace, code_font()),
        ]);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = ROW_HEIGHT;
        style.spacing.scroll = egui::style::ScrollStyle {
            // So that a list that is cut off is seen to go on.
            floating_width: 4.0,
            dormant_handle_opacity: 0.45,
            foreground_color: true,
            ..egui::style::ScrollStyle::thin()
        };
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = self.panel;
        visuals.window_fill = self.panel;
        visuals.extreme_bg_color = self.inset;
        visuals.faint_bg_color = self.stripe;
        visuals.code_bg_color = self.inset;
        visuals.hyperlink_color = self.accent;
        visuals.warn_fg_color = self.changed;
        visuals.error_fg_color = self.error;
        visuals.weak_text_color = Some(self.weak);
        visuals.window_stroke = Stroke::new(1.0, self.line);
        visuals.selection.bg_fill = self.panel.lerp_to_gamma(self.accent, 0.3);
        visuals.selection.stroke = Stroke::new(1.0, self.accent.lerp_to_gamma(self.strong, 0.5));
        // A blinking playhead would keep a paused window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = self.line;
        widgets.noninteractive.fg_stroke.color = self.text;
        widgets.inactive.bg_stroke = Stroke::new(1.0, self.line);
        // What has the keyboard looks active.
        widgets.active.bg_stroke = Stroke::new(1.5, self.accent);
        for (widget, fill, text) in [
            (&mut widgets.inactive, self.control, self.text),
            (&mut widgets.hovered, self.line, self.strong),
            (&mut widgets.active, self.line, self.strong),
            (&mut widgets.open, self.control, self.strong),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = text;
            widget.corner_radius = 4.into();
            widget.expansion = 0.0;
        }
    }
}

pub fn code_font() -> FontId {
    FontId::monospace(12.0)
}

pub fn small_font() -> FontId {
    FontId::proportional(12.0)
}

/// For the figures along a ruler or an axis.
pub fn scale_font() -> FontId {
    FontId::proportional(11.0)
}

pub fn install(ctx: &Context) {
    ctx.style_mut_of(egui::Theme::Dark, |style| DARK.apply(style));
    ctx.style_mut_of(egui::Theme::Light, |style| LIGHT.apply(style));
}
