/**
 * Cure models: survival models in which some patients never have the event.
 *
 * <p>Fit or load a {@link plateau.Model}, then predict for a {@link plateau.Table} of patients, or
 * for one at a time with a {@link plateau.Scorer}. These hold native memory, so close them.
 */
package plateau;
